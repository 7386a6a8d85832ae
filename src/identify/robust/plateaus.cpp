#include "identify/robust/plateaus.hpp"

#include <cmath>
#include <limits>

#include "identify/robust/quantile.hpp"
#include "identify/robust/quantum.hpp"

namespace robsid::robust {
namespace {

constexpr Index kFewestPlateaus = 5;  // to show that a reading is coarse

/// Two or more equal readings in a row, with the sizes of the moves around them (0 if unknown).
struct Plateau {
  Range rows;
  double entry = 0;
  double exit = 0;
};

double move_into(std::span<const double> values, Index row) {
  if (row < 1 || row >= std::ssize(values)) return 0;
  const double move = std::abs(values[row] - values[row - 1]);
  return std::isfinite(move) ? move : 0;
}

std::vector<Plateau> find_plateaus(std::span<const double> values, const std::vector<Hold>& known) {
  std::vector<Plateau> plateaus;
  for (Index begin = 0, end = 1; begin < std::ssize(values); begin = end++) {
    while (end < std::ssize(values) && values[end] == values[begin]) ++end;
    if (end - begin < 2 || !std::isfinite(values[begin])) continue;
    if (is_pinned_at(known, values[begin])) continue;
    plateaus.push_back({{begin, end}, move_into(values, begin), move_into(values, end)});
  }
  return plateaus;
}

/// How coarse the values are where they do not repeat.
struct Grain {
  double smallest_move = std::numeric_limits<double>::infinity();
  double repeat_chance = 0;
};

/// On a grid, no move is about as likely as the smallest one, or as a return to the value before.
Grain measure_grain(std::span<const double> values, Index changes) {
  Grain grain;
  for (Index row = 1; row < std::ssize(values); ++row) {
    const double move = move_into(values, row);
    if (move > 0) grain.smallest_move = std::min(grain.smallest_move, move);
  }
  double near_repeats = -0.75;  // The smallest move alone is no sign of a grid.
  for (Index row = 1; row < std::ssize(values); ++row) {
    const double move = move_into(values, row);
    const bool returns = row > 1 && values[row] == values[row - 2];
    if (move > 0 && (move <= 1.05 * grain.smallest_move || returns)) ++near_repeats;
  }
  grain.repeat_chance = std::clamp(near_repeats / static_cast<double>(changes), 0.0, 1.0);
  return grain;
}

/// Whether the plateaus are entered and left by one and the same quantum.
bool are_steps_of_a_grid(const std::vector<Plateau>& plateaus) {
  if (std::ssize(plateaus) < kFewestPlateaus) return false;
  std::vector<double> moves;
  Index last_end = -1;
  for (const Plateau& plateau : plateaus) {
    if (plateau.entry > 0 && plateau.rows.begin != last_end) moves.push_back(plateau.entry);
    if (plateau.exit > 0) moves.push_back(plateau.exit);
    last_end = plateau.rows.end;
  }
  const double median = quantile(moves, 0.5);
  const auto near_median = [&](double move) { return std::abs(move - median) <= 0.1 * median; };
  return 2 * std::ranges::count_if(moves, near_median) > std::ssize(moves);
}

/// The length from which chance explains at most one plateau in twenty, and hardly ever a lone one.
Index unlikely_length(const std::vector<Plateau>& plateaus, double chance, Index changes) {
  std::vector<Index> lengths;
  lengths.reserve(plateaus.size());
  for (const Plateau& plateau : plateaus) lengths.push_back(plateau.rows.size());
  std::ranges::sort(lengths);
  for (auto at = lengths.begin(); at != lengths.end();
       at = std::upper_bound(at, lengths.end(), *at)) {
    const double expected = static_cast<double>(changes) * std::pow(chance, *at - 1);
    if (20 * expected <= static_cast<double>(lengths.end() - at) - 0.9) return *at;
  }
  return std::numeric_limits<Index>::max();
}

/// The same for a coarse reading, by how often it repeats outside its longest plateau.
Index unlikely_rest(const std::vector<Plateau>& plateaus, Index changes) {
  constexpr Index kShortestFreeze = 25;
  Index repeats = 0;
  Index most = 0;
  for (const Plateau& plateau : plateaus) {
    repeats += plateau.rows.size() - 1;
    most = std::max(most, plateau.rows.size() - 1);
  }
  const double chance = ratio(repeats - most, repeats - most + changes);
  return std::max(kShortestFreeze, unlikely_length(plateaus, chance, changes));
}

/// A sensor does not freeze at the same value again and again: that is a limit, although a wild
/// reading may lie beyond it.
Hold as_frozen_or_pinned(std::span<const double> values, Hold hold) {
  std::vector<double> held;
  for (const Range& rows : hold.rows) held.push_back(values[rows.begin]);
  const double value = quantile(held, 0.5);
  if (held.size() < 2 || 3 * std::ranges::count(held, value) <= 2 * std::ssize(held)) return hold;
  return {.state = hold.state, .value = value, .rows = rows_at(values, value)};
}

/// Rare short plateaus say nothing of the noise: a fast signal on a fine grid has them too.
bool are_common(const std::vector<Plateau>& plateaus, Index rows) {
  Index repeats = 0;
  Index long_repeats = 0;
  for (const Plateau& plateau : plateaus) {
    repeats += plateau.rows.size() - 1;
    if (plateau.rows.size() > 2) long_repeats += plateau.rows.size() - 1;
  }
  return std::ssize(plateaus) >= kFewestPlateaus &&
         (ratio(repeats, rows) > 0.05 || ratio(long_repeats, rows) > 0.01);
}

}  // namespace

std::vector<Range> rows_at(std::span<const double> values, double value) {
  std::vector<Range> rows;
  for (Index row = 0; row < std::ssize(values); ++row) {
    if (values[row] != value) continue;
    if (rows.empty() || rows.back().end != row) rows.push_back({row, row});
    ++rows.back().end;
  }
  return rows;
}

void explain_plateaus(std::span<const double> values, Index state, ColumnSurvey& column) {
  std::vector<Plateau> plateaus = find_plateaus(values, column.holds);
  if (plateaus.empty()) return;
  const Grain grain = measure_grain(values, column.changes);
  // Counted per value and not per row, so that one long freeze does not make a reading coarse.
  const double repeating = ratio(std::ssize(plateaus), column.changes + 1);
  const bool coarse =
      repeating > 1.0 / 3 || grain.repeat_chance > 0.02 || are_steps_of_a_grid(plateaus);
  const Index length = coarse ? unlikely_rest(plateaus, column.changes)
                              : unlikely_length(plateaus, grain.repeat_chance, column.changes);
  // A coarse reading rests for as long as the plant does. One that froze catches up with a jump.
  const double quantum = usual_quantum(values, column.holds);
  const double least_exit = coarse && std::ssize(plateaus) >= kFewestPlateaus ? 5 * quantum : 0;

  Hold frozen{.state = state, .frozen = true};
  std::erase_if(plateaus, [&](const Plateau& plateau) {
    if (plateau.rows.size() < length || plateau.exit < least_exit) return false;
    const double value = values[plateau.rows.begin];
    if (plateau.rows.begin == 0) {
      column.holds.push_back({.state = state, .value = value, .rows = {plateau.rows}});
      return true;
    }
    const double settled = std::max(2.5 * grain.smallest_move, 1e-9 * std::abs(value));
    if (least_exit == 0 && plateau.entry > 0 && plateau.entry <= settled) return false;
    frozen.rows.push_back({plateau.rows.begin + 1, plateau.rows.end});
    return true;
  });
  if (!frozen.rows.empty()) column.holds.push_back(as_frozen_or_pinned(values, std::move(frozen)));
  if (are_common(plateaus, std::ssize(values))) column.resolution = quantum;
}

}  // namespace robsid::robust
