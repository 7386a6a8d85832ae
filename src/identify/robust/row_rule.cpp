#include "identify/robust/row_rule.hpp"

#include <algorithm>
#include <cmath>

#include "identify/robust/step_set.hpp"

namespace robsid::robust {
namespace {

std::vector<Range> rows_at(std::span<const double> values, double value) {
  std::vector<Range> rows;
  for (Index row = 0; row < std::ssize(values); ++row) {
    if (values[row] != value) continue;
    if (rows.empty() || rows.back().end != row) rows.push_back({row, row});
    ++rows.back().end;
  }
  return rows;
}

}  // namespace

double move_into(std::span<const double> values, Index row) {
  if (row < 1 || row >= std::ssize(values)) return 0;
  const double move = std::abs(values[row] - values[row - 1]);
  return std::isfinite(move) ? move : 0;
}

SegmentPlateaus::SegmentPlateaus(const Readings& readings, const std::vector<double>& pinned) {
  const auto& [values, own, origin, log_rows] = readings;
  for (Index begin = own.begin, end = begin + 1; begin < own.end; begin = end++) {
    const double value = values[begin];
    while (end < own.end && values[end] == value) ++end;
    const bool crosses = (begin == own.begin && begin > 0 && values[begin - 1] == value) ||
                         (end == own.end && end < std::ssize(values) && values[end] == value);
    if ((end - begin < 2 && !crosses) || !std::isfinite(value)) continue;
    if (std::ranges::find(pinned, value) != pinned.end()) continue;
    (crosses ? cut : whole)
        .push_back({{origin + begin, origin + end},
                    value,
                    move_into(values, begin),
                    move_into(values, end)});
  }
}

FreezeRule::Verdict FreezeRule::judge(const Plateau& plateau) const {
  if (plateau.rows.size() < length || plateau.exit < least_exit) return kChance;
  if (plateau.rows.begin == 0) return kFirstValue;
  const double settled = std::max(2.5 * smallest_move, 1e-9 * std::abs(plateau.value));
  return least_exit == 0 && plateau.entry > 0 && plateau.entry <= settled ? kChance : kFrozen;
}

RowRule RowRule::of(const Mask& rows) {
  return {.listed = stretches_of(Marks(rows.begin(), rows.end()))};
}

std::vector<Range> RowRule::rows_in(const Segment& segment) const {
  if (value) return rows_at(segment.window().signals.column(column), *value);
  const Index origin = segment.origin();
  const Index end = origin + segment.own().end;
  std::vector<Range> rows;
  auto next = std::ranges::upper_bound(listed, origin, {}, &Range::end);
  for (; next != listed.end() && next->begin < end; ++next) {
    rows.push_back({std::max(next->begin, origin) - origin, std::min(next->end, end) - origin});
  }
  if (!freeze) return rows;
  const SegmentPlateaus plateaus(Readings(segment, column), freeze->pinned);
  for (const Plateau& plateau : plateaus.whole) {
    if (freeze->judge(plateau) != FreezeRule::kFrozen) continue;
    rows.push_back({plateau.rows.begin + 1 - origin, plateau.rows.end - origin});
  }
  std::ranges::sort(rows, {}, &Range::begin);
  return rows;
}

}  // namespace robsid::robust
