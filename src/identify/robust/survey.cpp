#include "identify/robust/survey.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/names.hpp"
#include "core/require.hpp"
#include "identify/robust/extent.hpp"
#include "identify/robust/plateaus.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

Done set_limits(Segment& segment, const std::vector<double>& limits) {
  segment.edit().limits = limits;
  return {};
}

std::vector<Extent> extents_without_overflow(SegmentedLog& log) {
  constexpr double kVast = 1e50;
  std::vector<Extent> extents = measure_extents(log);
  std::vector<double> limits;
  bool exceeded = false;
  for (const Extent& extent : extents) {
    const double usual = locate(extent.spaced, false).spread;
    limits.push_back(kVast * (usual > 0 ? usual : 1));
    exceeded = exceeded || std::max(-extent.low.value, extent.high.value) > limits.back();
  }
  if (!exceeded) return extents;
  log.ask<set_limits>(limits);
  return measure_extents(log);
}

/// Short values may be exact, as counts are, so no log is taken to have fewer than five digits.
double precision_of(std::span<const double> values) {
  constexpr double kArithmetic = 1e-13;
  Index digits = 5;
  bool single = true;
  for (const double reading : values) {
    const double value = std::abs(reading);
    if (!(value < std::numeric_limits<float>::max())) continue;
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
    digits = std::max(digits, std::ranges::find(text, 'e') - text.begin() - 1);
    single = single && static_cast<float>(value) == value;
  }
  const double stored = single ? std::numeric_limits<float>::epsilon() : kArithmetic;
  return std::max(stored, 5 * std::pow(0.1, digits));
}

struct ValueProbe {
  Index column = 0;
  double value = 0;
  double quantum = 0;
};

/// The levels next to a value.
struct Neighbours {
  Level below{-Extent::kNoReading};
  Level above{Extent::kNoReading};
  Index count = 0;  ///< Of the value itself.

  void merge(const Neighbours& later) {
    below.merge(later.below, false);
    above.merge(later.above, true);
    count += later.count;
  }
};

Neighbours measure_neighbours(const Readings& readings, const ValueProbe& probe) {
  double below = -Extent::kNoReading;
  double above = Extent::kNoReading;
  for (const double other : readings.own_values()) {
    if (other < probe.value) below = std::max(below, other);
    if (other > probe.value) above = std::min(above, other);
  }
  const auto counts = count_equal(readings.own_values(), {probe.value, below, above});
  return {{below, counts[1]}, {above, counts[2]}, counts[0]};
}

/// The extremes and zeros of states that are read far more often than the levels next to them.
std::vector<Hold> find_pins(SegmentedLog& log, std::span<const Extent> states) {
  std::vector<ValueProbe> probes;
  for (Index state = 0; state < std::ssize(states); ++state) {
    const Extent& extent = states[state];
    const bool spans_zero = extent.low.value < 0 && extent.high.value > 0;
    for (const Level& level : {extent.low, extent.high, Level{0, spans_zero ? extent.zeros : 0}}) {
      if (extent.changes > 0 && level.count >= 3) probes.push_back({state, level.value});
    }
  }
  std::vector<Hold> pins;
  auto probe = probes.begin();
  for (const auto& [below, above, count] : measure_columns<measure_neighbours>(log, probes)) {
    if (count >= 3 * std::max(below.count, above.count)) {
      pins.push_back(Hold::pinned(probe->column, probe->value, count));
    }
    ++probe;
  }
  return pins;
}

struct Surroundings {
  Index equal = 0;
  Index near = 0;               ///< Within a quantum and a half.
  std::vector<double> moves{};  ///< About a thousand, spread over the log.

  void merge(Surroundings& later) {
    equal += later.equal;
    near += later.near;
    merge_answers(moves, later.moves);
  }
};
ROBSID_WIRE(Surroundings, equal, near, moves)

Surroundings measure_surroundings(const Readings& readings, const ValueProbe& probe) {
  Surroundings found;
  for (const double value : readings.own_values()) {
    found.equal += value == probe.value ? 1 : 0;
    found.near += std::abs(value - probe.value) <= 1.5 * probe.quantum ? 1 : 0;
  }
  const Index stride = 1 + readings.log_rows / 1'000;
  for (Index row = readings.first_multiple(stride); row < readings.own.end; row += stride) {
    const double move = move_into(readings.values, row + 1);
    if (move > 0) found.moves.push_back(move);
  }
  return found;
}

/// Drops the pins that are merely the last level of a grid, as common as those next to it.
void confirm_holds(SegmentedLog& log, Survey& found) {
  std::vector<ValueProbe> probes;
  probes.reserve(found.holds.size());
  for (const Hold& hold : found.holds) {
    probes.push_back({hold.state, hold.value, found.columns[hold.state].resolution});
  }
  std::vector<Surroundings> around = measure_columns<measure_surroundings>(log, probes);
  std::vector<Hold> confirmed;
  for (std::size_t k = 0; k < probes.size(); ++k) {
    Hold& hold = found.holds[k];
    if (!hold.frozen && probes[k].quantum > 0 && 4 * around[k].equal < 3 * around[k].near) continue;
    if (hold.rows.value) hold.count = around[k].equal;
    found.columns[hold.state].small_move = quantile(around[k].moves, 0.25);
    confirmed.push_back(std::move(hold));
  }
  found.holds = std::move(confirmed);
}

}  // namespace

std::vector<ConstantColumn> constant_columns(const Survey& survey) {
  std::vector<ConstantColumn> constants;
  for (Index column = 0; column < std::ssize(survey.columns); ++column) {
    const ColumnSurvey& values = survey.columns[column];
    if (values.constant()) constants.push_back({column, values.low});
  }
  return constants;
}

void lift_limits(SegmentedLog& log) { log.ask<set_limits>(std::vector<double>()); }

Survey survey(SegmentedLog& log) {
  log.context().report("surveying", 0);
  std::vector<Extent> extents = extents_without_overflow(log);
  const Index states = std::ssize(log.head().states);
  Survey found{.columns = {}, .holds = find_pins(log, std::span(extents).first(states))};
  std::vector<Index> repeating;
  for (Index col = 0; col < std::ssize(extents); ++col) {
    Extent& extent = extents[col];
    const double largest = std::max(-extent.low.value, extent.high.value);
    if (extent.changes > 0 && !std::isnormal(largest)) {
      refuse("\"{}\" never exceeds {:.1e}, where a double has lost its digits; change its unit",
             signal_name(log.head(), col), largest);
    }
    found.columns.push_back({.low = extent.low.value,
                             .high = extent.high.value,
                             .changes = extent.changes,
                             .spaced = std::move(extent.spaced),
                             .precision = col < states ? precision_of(extent.few) : 0});
    if (col < states && extent.changes > 0 && extent.repeats > 0) repeating.push_back(col);
  }
  explain_plateaus(log, repeating, found);
  confirm_holds(log, found);
  return found;
}

}  // namespace robsid::robust
