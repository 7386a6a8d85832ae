#include "robsid/beliefs.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "identify/structure.hpp"

namespace robsid {
namespace {

Range rows_of(const Period& period, const Dataset& dataset) {
  if (period.from.empty() && period.to.empty()) return {0, dataset.signals.rows()};
  const auto run_at = [&](const std::string& label) {
    return *std::ranges::upper_bound(dataset.runs, find_row(dataset, label), {}, &Range::end);
  };
  const Range rows{period.from.empty() ? run_at(period.to).begin : find_row(dataset, period.from),
                   period.to.empty() ? run_at(period.from).end : find_row(dataset, period.to) + 1};
  require(rows.size() > 0, "the period from {} to {} ends before it starts", period.from,
          period.to);
  return rows;
}

Range states_named(const std::string& name, const Dataset& dataset) {
  if (name == "*") return {0, std::ssize(dataset.states)};
  const Index state = std::ranges::find(dataset.states, name) - dataset.states.begin();
  require(state < std::ssize(dataset.states),
          "a constraint speaks of \"{}\", but the states are {}", name, listed(dataset.states));
  return {state, state + 1};
}

Vector per_state(const std::vector<StateValue>& values, const Dataset& dataset, double otherwise) {
  Vector result = Vector::Constant(std::ssize(dataset.states), otherwise);
  for (const auto& [name, value] : values) {
    const Range states = states_named(name, dataset);
    result.segment(states.begin, states.size()).setConstant(value);
  }
  return result;
}

/// The columns of [A B D offset] that an entry speaks of.
std::vector<Index> regressors_named(const KnownEntry& entry, const Model& model) {
  const Index states = std::ssize(model.states);
  const std::vector<Tap> taps = regressor_taps(model.structure, states, std::ssize(model.inputs));
  const std::vector<std::string> names = regressor_names(model);
  std::vector<Index> columns;
  for (Index j = 0; j < std::ssize(taps); ++j) {
    const std::string& signal = signal_name(model, taps[j].column);
    if (entry.regressor == "*" || entry.regressor == signal || entry.regressor == names[j])
      columns.push_back(j);
  }
  if (entry.regressor == "offset") {
    require(
        columns.empty(),
        "a constraint speaks of \"offset\", which is both the constant term and a column's name");
    return {std::ssize(taps)};
  }
  require(!columns.empty(), "a constraint speaks of \"{}\", but the regressors are {}",
          entry.regressor, listed(names));
  require(columns.size() == 1 || entry.value == 0 || entry.regressor == "*",
          "a constraint sets \"{}\" to {}, but it has several lags; name one, such as \"{}\"",
          entry.regressor, entry.value, names[columns[0]]);
  return columns;
}

void resolve_known(const std::vector<KnownEntry>& entries, const Dataset& dataset,
                   const FitOptions& options, Constraints& constraints) {
  Structure structure = checked_structure(dataset, options);
  structure.offset = true;
  const Index n = std::ssize(dataset.states);
  Matrix known = Matrix::Constant(
      n, n * structure.lags + std::ssize(dataset.inputs) * taps_per_input(structure) + 1, NAN);
  const Model layout = make_model(dataset, structure, known);
  for (const KnownEntry& entry : entries) {
    require(std::isfinite(entry.value),
            "the known entry of \"{}\" in \"{}\" is {}, but must be finite", entry.regressor,
            entry.state, entry.value);
    const Range states = states_named(entry.state, dataset);
    for (const Index column : regressors_named(entry, layout))
      known.col(column).segment(states.begin, states.size()).setConstant(entry.value);
  }
  Model parts = make_model(dataset, structure, known);
  constraints.A = std::move(parts.A);
  constraints.B = std::move(parts.B);
  constraints.D = std::move(parts.D);
  constraints.offset = std::move(parts.offset);
}

}  // namespace

Period parse_period(std::string_view text) {
  const std::size_t dots = text.find("..");
  require(!text.empty(), "a period is empty; write FROM..TO, ..TO, FROM.. or one time");
  if (dots == std::string_view::npos) return {std::string(text), std::string(text)};
  return {std::string(text.substr(0, dots)), std::string(text.substr(dots + 2))};
}

Constraints resolve(const Beliefs& beliefs, const Dataset& dataset, const FitOptions& options) {
  Constraints constraints{.channels = beliefs.channels, .noise_bound = beliefs.noise_bound};
  if (!beliefs.known.empty()) resolve_known(beliefs.known, dataset, options, constraints);
  if (!beliefs.trusted.empty()) constraints.trusted.setConstant(dataset.signals.rows(), false);
  for (const Period& period : beliefs.trusted) {
    const Range rows = rows_of(period, dataset);
    constraints.trusted.segment(rows.begin, rows.size()).setConstant(true);
  }
  if (!beliefs.max_norm.empty()) constraints.max_norm.setConstant(dataset.signals.rows(), INFINITY);
  for (const auto& [period, bound] : beliefs.max_norm) {
    require(bound >= 0, "the constraint max_norm is {}, but must not be negative", bound);
    const Range rows = rows_of(period, dataset);
    auto bounds = constraints.max_norm.segment(rows.begin, rows.size());
    bounds = bounds.cwiseMin(bound);
  }
  if (!beliefs.lower.empty()) constraints.lower = per_state(beliefs.lower, dataset, -INFINITY);
  if (!beliefs.upper.empty()) constraints.upper = per_state(beliefs.upper, dataset, INFINITY);
  constraints.directions.resize(std::ssize(dataset.states), std::ssize(beliefs.directions));
  for (Index k = 0; k < constraints.directions.cols(); ++k)
    constraints.directions.col(k) = per_state(beliefs.directions[k], dataset, 0);
  return constraints;
}

}  // namespace robsid
