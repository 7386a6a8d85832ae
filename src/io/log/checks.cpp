#include "io/log/checks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/require.hpp"
#include "core/words.hpp"
#include "io/encoding.hpp"
#include "io/log/names.hpp"
#include "io/log/selection.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {
namespace {

/// Two levels, or a few that are held for long. A constant is harmless: the fit names it.
bool has_few_levels(const ColumnCursor& values) {
  constexpr Index kFewestRows = 30;
  constexpr std::size_t kMostLevels = 6;
  constexpr Index kShortestMeanHold = 10;
  std::vector<double> levels;
  Index changes = 0;
  double last = kMissing;
  for (Index row = 0; row < values.size(); ++row) {
    const double value = values[row];
    if (value == last || !std::isfinite(value)) continue;
    last = value;
    ++changes;
    if (std::ranges::find(levels, value) == levels.end()) levels.push_back(value);
    if (levels.size() > kMostLevels) return false;
  }
  return values.size() >= kFewestRows && levels.size() >= 2 &&
         (levels.size() == 2 || changes * kShortestMeanHold <= values.size());
}

/// Whether a column names several sources, each once among the rows of one stamp.
bool tells_repeats_apart(const Profile& column, const Profile& time) {
  const auto is_whole = [](double value) { return value == std::floor(value); };
  if (column.kind == CellKind::kStamp || !std::ranges::all_of(column.values, is_whole))
    return false;
  std::set<double> labels;
  std::set<double> stamps;
  std::set<std::pair<double, double>> pairs;
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    if (std::isnan(time.values[row])) return false;
    labels.insert(column.values[row]);
    stamps.insert(time.values[row]);
    pairs.emplace(time.values[row], column.values[row]);
  }
  const std::size_t rows = column.values.size();
  return pairs.size() == rows && 2 * labels.size() <= rows &&
         labels.size() * stamps.size() <= 2 * rows;
}

}  // namespace

void require_valid(const LogOptions& options) {
  require_valid_dt(options.dt);
  require(options.memory.bytes == 0 || options.memory.bytes >= kLeastMemory,
          "the memory limit is {} bytes, but must be at least {}", options.memory.bytes,
          kLeastMemory);
  require(options.decimal.empty() || options.decimal == "." || options.decimal == ",",
          "the decimal mark is \"{}\", but must be \".\" or \",\"", options.decimal);
}

void require_readable(const Roles& roles, std::span<const Profile> columns) {
  const Index signals = std::ssize(roles.states) + std::ssize(roles.inputs);
  require(signals <= kMaxColumns,
          "there are {} states and inputs, and the limit is {}; if time runs along the columns, "
          "use --transpose",
          signals, kMaxColumns);
  const std::vector<bool> used = roles.used(columns.size());
  for (Index col = 0; col < std::ssize(columns); ++col) {
    if (!used[col] || col == roles.run || columns[col].ambiguous.empty()) continue;
    refuse(
        "{}: the mark in {} may set off decimals or thousands; name the decimal mark with "
        "--decimal , or --decimal .",
        column_label(columns, col), excerpt(columns[col].ambiguous));
  }
}

void require_values(const Dataset& dataset) {
  const Index states = std::ssize(dataset.states);
  for (Index col = 0; col < dataset.signals.cols(); ++col) {
    const ColumnCursor values(dataset.signals, col);
    const Index first = values.find({0, values.size()}, [](double v) { return std::isfinite(v); });
    require(first < values.size(), "the column \"{}\" has no values",
            col < states ? dataset.states[col] : dataset.inputs[col - states]);
  }
}

void require_no_hidden_runs(const Dataset& dataset, const Roles& roles,
                            std::span<const Profile> columns, const LogOptions& options) {
  const auto& window = dataset.time.clock.window;
  if (!window || window->shortest > 0 || !roles.time || roles.run) return;
  std::vector<bool> settled = roles.used(columns.size());
  for (const Index col : select_columns(columns, options.ignore, "--ignore")) settled[col] = true;
  for (const Index col : roles.states) settled[col] = !options.states.empty();
  for (Index col = 0; col < std::ssize(columns); ++col) {
    if (settled[col] ||
        !tells_repeats_apart(columns[col], columns[roles.clock.value_or(*roles.time)]))
      continue;
    const std::string value = flag_value(columns, {&col, 1});
    refuse(
        "each stamp comes once per value of {}, as if several runs took turns: give --run {}, or "
        "else --ignore {}",
        column_label(columns, col), value, value);
  }
}

void require_plausible_states(const Roles& roles, std::span<const Profile> columns, RowStore& store,
                              const LogOptions& options) {
  if (!options.states.empty() || !options.inputs.empty() || !options.ignore.empty() ||
      !options.time.empty() || options.no_inputs)
    return;
  std::vector<Index> labels;
  std::vector<Index> commands;
  std::vector<Index> runs;
  std::vector<std::string> names;
  for (Index slot = 0; slot < std::ssize(roles.states); ++slot) {
    const Index col = roles.states[slot];
    if (is_run_name(columns[col].name) && runs.empty() && !roles.run) {
      runs.push_back(col);
    } else if (is_label_name(columns[col].name)) {
      labels.push_back(col);
    } else if (has_few_levels(store.column(slot))) {
      commands.push_back(col);
    } else {
      continue;
    }
    names.push_back(columns[col].name.empty() ? column_label(columns, col) : columns[col].name);
  }
  if (names.empty()) return;

  std::string flags;
  if (!runs.empty()) flags += " --run " + flag_value(columns, runs);
  if (!labels.empty()) flags += " --ignore " + flag_value(columns, labels);
  if (!commands.empty()) {
    commands.insert(commands.begin(), roles.inputs.begin(), roles.inputs.end());
    flags += " --inputs " + flag_value(columns, commands);
  }
  refuse(
      "{} would be fitted as {} like a label or a command. Say what the columns are, as in\n "
      "{}\nor name the states with --states",
      listed(names), names.size() == 1 ? "a state, but looks" : "states, but each looks", flags);
}

}  // namespace robsid::io
