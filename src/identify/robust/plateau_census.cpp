#include "identify/robust/plateau_census.hpp"

#include <cmath>

#include "identify/robust/quantum.hpp"

namespace robsid::robust {
namespace {

void append_up_to_limit(std::vector<double>& values, const std::vector<double>& later) {
  constexpr Index kMostValues = 16'384;
  const Index room = std::max<Index>(kMostValues - std::ssize(values), 0);
  values.insert(values.end(), later.begin(), later.begin() + std::min(room, std::ssize(later)));
}

std::vector<double> quantum_stretches(const Readings& readings) {
  const auto& [values, own, origin, log_rows] = readings;
  std::vector<double> picked;
  for (const Range& rows : quantum_rows(log_rows)) {
    const Index begin = std::max(rows.begin - origin, own.begin);
    const Index end = std::min(rows.end - origin, own.end);
    if (begin >= end) continue;
    if (begin + origin == rows.begin) picked.push_back(NAN);
    picked.insert(picked.end(), values.begin() + begin, values.begin() + end);
  }
  return picked;
}

}  // namespace

void PlateauLengths::add(Index length, Index count) {
  auto at = std::ranges::lower_bound(entries, length, {}, &Entry::length);
  if (at == entries.end() || at->length != length) at = entries.insert(at, {length, 0});
  at->count += count;
}

void PlateauLengths::merge(const PlateauLengths& later, Index sign) {
  for (const auto& [length, count] : later.entries) add(length, sign * count);
}

Index PlateauLengths::count(Index least) const {
  Index total = 0;
  for (const Entry& entry : entries) total += entry.length >= least ? entry.count : 0;
  return total;
}

Index PlateauLengths::repeats(Index least) const {
  Index total = 0;
  for (const auto& [length, count] : entries) total += length >= least ? count * (length - 1) : 0;
  return total;
}

PlateauCensus PlateauCensus::measure(const Readings& readings, const PlateauProbe& probe) {
  SegmentPlateaus plateaus(readings, probe.rule.pinned);
  PlateauCensus census{.crossing = std::move(plateaus.cut),
                       .stretches = quantum_stretches(readings)};
  Index last_end = -1;
  for (const auto& [rows, value, entry, exit] : plateaus.whole) {
    census.lengths.add(rows.size());
    if (entry > 0 && rows.begin != last_end) census.moves.push_back(entry);
    if (exit > 0) census.moves.push_back(exit);
    last_end = rows.end;
  }
  for (Index row = readings.own.begin; row < readings.own.end; ++row) {
    const double move = move_into(readings.values, row);
    if (move > 0) census.smallest_move = std::min(census.smallest_move, move);
  }
  return census;
}

void PlateauCensus::merge(PlateauCensus& later) {
  lengths.merge(later.lengths);
  for (const Plateau& piece : later.crossing) {
    if (!crossing.empty() && crossing.back().rows.end == piece.rows.begin &&
        crossing.back().value == piece.value) {
      crossing.back().rows.end = piece.rows.end;
      crossing.back().exit = piece.exit;
    } else {
      crossing.push_back(piece);
    }
  }
  append_up_to_limit(moves, later.moves);
  smallest_move = std::min(smallest_move, later.smallest_move);
  merge_answers(stretches, later.stretches);
}

Index count_near_repeats(const Readings& readings, const PlateauProbe& probe) {
  Index count = 0;
  for (Index row = readings.own.begin; row < readings.own.end; ++row) {
    const double move = move_into(readings.values, row);
    const bool returns = row > 1 && readings.values[row] == readings.values[row - 2];
    count += move > 0 && (move <= 1.05 * probe.rule.smallest_move || returns) ? 1 : 0;
  }
  return count;
}

Freezes Freezes::measure(const Readings& readings, const PlateauProbe& probe) {
  const SegmentPlateaus plateaus(readings, probe.rule.pinned);
  Freezes found;
  for (const Plateau& plateau : plateaus.whole) found.add(plateau, probe.rule);
  return found;
}

bool Freezes::add(const Plateau& plateau, const FreezeRule& rule) {
  const FreezeRule::Verdict verdict = rule.judge(plateau);
  if (verdict == FreezeRule::kFirstValue) first_value = plateau;
  if (verdict != FreezeRule::kFrozen) return false;
  frozen.add(plateau.rows.size());
  // One that goes on after a missing value is no new freeze.
  if (plateau.entry > 0) values.push_back(plateau.value);
  return true;
}

void Freezes::merge(Freezes& later) {
  frozen.merge(later.frozen);
  append_up_to_limit(values, later.values);
}

}  // namespace robsid::robust
