#include "identify/robust/plateaus.hpp"

#include <cmath>
#include <limits>

#include "identify/robust/plateau_census.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/quantum.hpp"

namespace robsid::robust {
namespace {

constexpr Index kFewestPlateaus = 5;  // to show that a reading is coarse

/// Whether the plateaus are entered and left by one and the same quantum.
bool are_steps_of_a_grid(const PlateauCensus& census) {
  if (census.lengths.count() < kFewestPlateaus) return false;
  std::vector<double> moves = census.moves;
  const double median = quantile(moves, 0.5);
  const auto near_median = [&](double move) { return std::abs(move - median) <= 0.1 * median; };
  return 2 * std::ranges::count_if(moves, near_median) > std::ssize(moves);
}

/// The length from which chance explains at most one plateau in twenty, and hardly ever a lone one.
Index unlikely_length(const PlateauLengths& lengths, double chance, Index changes) {
  Index left = lengths.count();
  for (const auto& [length, count] : lengths.entries) {
    const double expected = static_cast<double>(changes) * std::pow(chance, length - 1);
    if (20 * expected <= static_cast<double>(left) - 0.9) return length;
    left -= count;
  }
  return std::numeric_limits<Index>::max();
}

/// The same for a coarse reading, by how often it repeats outside its longest plateau.
Index unlikely_rest(const PlateauLengths& lengths, Index changes) {
  constexpr Index kShortestFreeze = 25;
  const Index repeats = lengths.repeats() - (lengths.longest() - 1);
  return std::max(kShortestFreeze,
                  unlikely_length(lengths, ratio(repeats, repeats + changes), changes));
}

/// Rare short plateaus say nothing of the noise: a fast signal on a fine grid has them too.
bool are_common(const PlateauLengths& lengths, Index rows) {
  return lengths.count() >= kFewestPlateaus &&
         (ratio(lengths.repeats(), rows) > 0.05 || ratio(lengths.repeats(3), rows) > 0.01);
}

/// A state that has plateaus, as it is studied.
struct Repeater {
  PlateauProbe probe;
  PlateauCensus census;  ///< Its lengths count the crossing plateaus too.
  double quantum = 0;
};

std::vector<PlateauProbe> probes_of(std::span<const Repeater> repeaters) {
  std::vector<PlateauProbe> probes;
  probes.reserve(repeaters.size());
  for (const Repeater& repeater : repeaters) probes.push_back(repeater.probe);
  return probes;
}

std::vector<Repeater> find_repeaters(SegmentedLog& log, std::span<const Index> states,
                                     const std::vector<Hold>& pins) {
  std::vector<PlateauProbe> probes;
  for (const Index state : states) {
    probes.push_back({state});
    for (const Hold& pin : pins) {
      if (pin.state == state) probes.back().rule.pinned.push_back(pin.value);
    }
  }
  std::vector<PlateauCensus> found = measure_columns<PlateauCensus::measure>(log, probes);
  std::vector<Repeater> repeaters;
  for (std::size_t k = 0; k < probes.size(); ++k) {
    for (const Plateau& plateau : found[k].crossing) found[k].lengths.add(plateau.rows.size());
    probes[k].rule.smallest_move = found[k].smallest_move;
    if (found[k].lengths.count() > 0) repeaters.push_back({probes[k], std::move(found[k])});
  }
  return repeaters;
}

/// On a grid, no move is about as likely as the smallest one, or as a return to the value before.
void complete_rule(Repeater& repeater, Index near_repeats, Index changes) {
  const PlateauLengths& lengths = repeater.census.lengths;
  FreezeRule& rule = repeater.probe.rule;
  // The smallest move alone is no sign of a grid.
  const double chance = std::clamp(
      (static_cast<double>(near_repeats) - 0.75) / static_cast<double>(changes), 0.0, 1.0);
  // Counted per value and not per row, so that one long freeze does not make a reading coarse.
  const bool coarse = ratio(lengths.count(), changes + 1) > 1.0 / 3 || chance > 0.02 ||
                      are_steps_of_a_grid(repeater.census);
  rule.length =
      coarse ? unlikely_rest(lengths, changes) : unlikely_length(lengths, chance, changes);
  // A coarse reading rests for as long as the plant does. One that froze catches up with a jump.
  repeater.quantum = usual_quantum(repeater.census.stretches, rule.pinned);
  rule.least_exit = coarse && lengths.count() >= kFewestPlateaus ? 5 * repeater.quantum : 0;
}

/// Moves the plateaus that are not chance from the census to `holds`.
void take_holds(Repeater& repeater, Freezes freezes, std::vector<Hold>& holds) {
  const auto& [state, rule] = repeater.probe;
  RowRule rows{.column = state, .freeze = rule};
  for (const Plateau& plateau : repeater.census.crossing) {
    if (freezes.add(plateau, rule))
      rows.listed.push_back({plateau.rows.begin + 1, plateau.rows.end});
  }
  if (const std::optional<Plateau>& first = freezes.first_value) {
    holds.push_back({state,
                     false,
                     first->value,
                     {.column = state, .listed = {first->rows}},
                     first->rows.size()});
    repeater.census.lengths.add(first->rows.size(), -1);
  }
  std::vector<double>& held = freezes.values;
  if (freezes.frozen.count() == 0) return;
  repeater.census.lengths.merge(freezes.frozen, -1);
  // A sensor does not freeze at the same value again and again: that is a limit, although a wild
  // reading may lie beyond it.
  const double value = quantile(held, 0.5);
  const bool is_limit =
      held.size() >= 2 && 3 * std::ranges::count(held, value) > 2 * std::ssize(held);
  holds.push_back(is_limit ? Hold::pinned(state, value, 0)
                           : Hold{state, true, 0, std::move(rows), freezes.frozen.repeats()});
}

}  // namespace

void explain_plateaus(SegmentedLog& log, std::span<const Index> states, Survey& survey) {
  std::vector<Repeater> repeaters = find_repeaters(log, states, survey.holds);
  const std::vector<Index> near = measure_columns<count_near_repeats>(log, probes_of(repeaters));
  log.context().parallel_for(std::ssize(repeaters), [&](Index k) {
    complete_rule(repeaters[k], near[k], survey.columns[repeaters[k].probe.column].changes);
  });
  const auto others = std::ranges::partition(repeaters, [](const Repeater& repeater) {
    return repeater.census.lengths.longest() >= repeater.probe.rule.length;
  });
  const std::span suspects(repeaters.begin(), others.begin());
  std::vector<Freezes> freezes = measure_columns<Freezes::measure>(log, probes_of(suspects));
  for (std::size_t k = 0; k < suspects.size(); ++k) {
    take_holds(suspects[k], std::move(freezes[k]), survey.holds);
  }
  for (const Repeater& repeater : repeaters) {
    if (!are_common(repeater.census.lengths, log.segmentation().rows())) continue;
    survey.columns[repeater.probe.column].resolution = repeater.quantum;
  }
}

}  // namespace robsid::robust
