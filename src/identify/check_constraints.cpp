#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "core/words.hpp"
#include "identify/constraints.hpp"

namespace robsid {
namespace {

bool has_known(const MatrixView& entries) {
  return std::any_of(entries.data, entries.data + entries.rows * entries.cols,
                     [](double entry) { return !std::isnan(entry); });
}

void require_known_entries(std::string_view name, const MatrixView& entries, Index rows,
                           Index cols) {
  if (entries.rows * entries.cols == 0) return;
  require(entries.rows == rows && entries.cols == cols,
          "the constraint {} is {} by {}, but the model's {} is {} by {}", name, entries.rows,
          entries.cols, name, rows, cols);
  require(std::none_of(entries.data, entries.data + rows * cols,
                       [](double entry) { return std::isinf(entry); }),
          "the constraint {} has an infinite entry; a free entry is NaN", name);
}

/// The squares of what a known entry adds to its state must stay far inside a double's range.
void require_moderate_entries(const Matrix& known, const Dataset& dataset,
                              const Structure& structure) {
  constexpr double kMostEffect = 1e100;
  if (known.size() == 0) return;
  const Index n = std::ssize(dataset.states);
  const std::vector<Tap> taps = regressor_taps(structure, n, std::ssize(dataset.inputs));
  const auto size_of = [&](Index column) {
    const double magnitude = dataset.signals.magnitude(column);
    return magnitude > 0 ? magnitude : 1;
  };
  for (Index state = 0; state < known.rows(); ++state) {
    for (Index col = 0; col < known.cols(); ++col) {
      const double regressor = col < std::ssize(taps) ? size_of(taps[col].column) : 1;
      require(!(std::abs(known(state, col)) / kMostEffect * regressor > size_of(state)),
              "the known entry {} of \"{}\" is out of all proportion to the log's values",
              known(state, col), dataset.states[state]);
    }
  }
}

void require_bounds(std::string_view name, const Vector& bounds, Index count,
                    std::string_view per) {
  require(bounds.size() <= 1 || bounds.size() == count,
          "the constraint {} has {} entries, but needs one, or one per {} ({})", name,
          bounds.size(), per, count);
  require(!bounds.hasNaN(), "the constraint {} has a NaN; infinity stands for no bound", name);
}

void require_disturbance_set(const Constraints& constraints, const Dataset& dataset) {
  const Index n = std::ssize(dataset.states);
  const Index rows = dataset.signals.rows();
  require(constraints.trusted.size() == 0 || constraints.trusted.size() == rows,
          "the constraint trusted has {} entries, but needs one per row ({})",
          constraints.trusted.size(), rows);
  require_bounds("max_norm", constraints.max_norm, rows, "row");
  require((constraints.max_norm.array() >= 0).all(),
          "the constraint max_norm has a negative entry, but bounds a norm");
  require_bounds("lower", constraints.lower, n, "state");
  require_bounds("upper", constraints.upper, n, "state");
  const auto [lower, upper] = channel_bounds(constraints, n);
  for (Index j = 0; j < n; ++j) {
    require(lower[j] <= upper[j] && lower[j] < INFINITY && upper[j] > -INFINITY,
            "the constraints lower and upper leave no room for \"{}\": from {} to {}",
            dataset.states[j], lower[j], upper[j]);
  }
  require(constraints.directions.size() == 0 || constraints.directions.rows() == n,
          "the constraint directions is {} by {}, but needs a row per state ({}) and a column per "
          "direction",
          constraints.directions.rows(), constraints.directions.cols(), n);
  require(constraints.directions.allFinite(),
          "the constraint directions has an entry that is not finite");
  for (const std::string& channel : constraints.channels) {
    require(std::ranges::count(dataset.states, channel) > 0,
            "the constraint channels names \"{}\", but the states are {}", channel,
            listed(dataset.states));
  }
  if (!constraints.noise_bound) return;
  require(*constraints.noise_bound >= 0 && std::isfinite(*constraints.noise_bound),
          "the constraint noise_bound is {}, but must be finite and not negative",
          *constraints.noise_bound);
  require(constraints.trusted.size() + constraints.directions.size() +
                  std::ssize(constraints.channels) >
              0,
          "the constraint noise_bound bounds nothing without trusted, directions or channels; "
          "max_norm bounds every step");
}

void require_honoured(const Constraints& constraints, Method method) {
  if (method == Method::kSumOfNorms || method == Method::kL1) {
    require(!constraints.trusted.any() || constraints.noise_bound,
            "method {} needs noise_bound to honour the constraint trusted: it holds those steps "
            "within that bound",
            to_string(method));
    return;
  }
  std::vector<std::string> refused = stated(constraints);
  std::erase_if(refused, [&](const std::string& name) {
    return name == "A" || name == "B" || name == "D" || name == "offset" ||
           (name == "trusted" && method != Method::kLeastSquares);
  });
  require(refused.empty(), "method {} cannot honour the constraint {}; sum-of-norms and l1 can",
          to_string(method), listed(refused));
}

}  // namespace

std::vector<std::string> stated(const Constraints& constraints) {
  std::vector<std::string> names;
  const auto add = [&](bool states_something, const char* name) {
    if (states_something) names.emplace_back(name);
  };
  add(has_known(constraints.A), "A");
  add(has_known(constraints.B), "B");
  add(has_known(constraints.D), "D");
  add(has_known(constraints.offset), "offset");
  add(constraints.trusted.any(), "trusted");
  add(constraints.max_norm.array().isFinite().any(), "max_norm");
  add(constraints.lower.array().isFinite().any(), "lower");
  add(constraints.upper.array().isFinite().any(), "upper");
  add(constraints.directions.size() > 0, "directions");
  add(!constraints.channels.empty(), "channels");
  add(constraints.noise_bound.has_value(), "noise_bound");
  return names;
}

std::pair<Vector, Vector> channel_bounds(const Constraints& constraints, Index states) {
  const auto per_state = [&](const Vector& given, double none) -> Vector {
    return given.size() > 1 ? given : Vector::Constant(states, given.size() == 1 ? given[0] : none);
  };
  return {per_state(constraints.lower, -INFINITY), per_state(constraints.upper, INFINITY)};
}

void require_usable(const Constraints& constraints, Method method, const Dataset& dataset,
                    const Structure& structure) {
  const Index n = std::ssize(dataset.states);
  require_known_entries("A", constraints.A, n, n * structure.lags);
  require_known_entries("B", constraints.B, n, std::ssize(dataset.inputs) * structure.input_lags);
  require(structure.direct || !has_known(constraints.D),
          "the constraint D has a known entry, but the model has no direct term; set direct");
  require_known_entries("D", constraints.D, n, std::ssize(dataset.inputs));
  require_known_entries("offset", constraints.offset, n, 1);
  require(structure.offset || !(constraints.offset.array().abs() > 0).any(),
          "the constraint offset is not zero, but the offset is turned off");
  require_moderate_entries(known_coefficients(constraints, dataset, structure), dataset, structure);
  require_disturbance_set(constraints, dataset);
  require_honoured(constraints, method);
}

Matrix known_coefficients(const Constraints& constraints, const Dataset& dataset,
                          const Structure& structure) {
  const bool offset = structure.offset && has_known(constraints.offset);
  const bool direct = structure.direct && has_known(constraints.D);
  if (!has_known(constraints.A) && !has_known(constraints.B) && !direct && !offset) return {};
  const Index n = std::ssize(dataset.states);
  const Index of_states = n * structure.lags;
  const Index of_inputs = std::ssize(dataset.inputs) * structure.input_lags;
  const Index of_direct = structure.direct ? std::ssize(dataset.inputs) : 0;
  Matrix known =
      Matrix::Constant(n, of_states + of_inputs + of_direct + (structure.offset ? 1 : 0), NAN);
  if (constraints.A.size() > 0) known.leftCols(of_states) = constraints.A;
  if (constraints.B.size() > 0) known.middleCols(of_states, of_inputs) = constraints.B;
  if (direct) known.middleCols(of_states + of_inputs, of_direct) = constraints.D;
  if (offset) known.rightCols(1) = constraints.offset;
  return known;
}

}  // namespace robsid
