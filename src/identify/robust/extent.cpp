#include "identify/robust/extent.hpp"

#include <cmath>

namespace robsid::robust {
namespace {

std::vector<double> every_so_many(const Readings& readings, Index stride) {
  std::vector<double> picked;
  for (Index row = readings.first_multiple(stride); row < readings.own.end; row += stride) {
    if (std::isfinite(readings.values[row])) picked.push_back(readings.values[row]);
  }
  return picked;
}

Extent measure_extent(const Readings& readings, const WholeColumn& /*probe*/) {
  const double* data = readings.values.data();
  const auto [begin, end] = readings.own;
  double low = std::isfinite(data[begin]) ? data[begin] : Extent::kNoReading;
  double high = std::isfinite(data[begin]) ? data[begin] : -Extent::kNoReading;
  double changes = 0;
  double repeats = 0;
  const Index first = std::max<Index>(begin, 1);
  const Index last = end;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : changes, repeats)
  for (Index row = first; row < last; ++row) {
    const double value = data[row] + (data[row] - data[row]);  // An infinity becomes NaN.
    low = value < low ? value : low;
    high = value > high ? value : high;
    changes += std::abs(value - data[row - 1]) > 0 ? 1.0 : 0.0;
    repeats += value == data[row - 1] ? 1.0 : 0.0;
  }
  const auto counts = count_equal(readings.own_values(), {low, high, 0.0});
  return {.low = {low, counts[0]},
          .high = {high, counts[1]},
          .zeros = counts[2],
          .changes = static_cast<Index>(changes),
          .repeats = static_cast<Index>(repeats),
          .spaced = every_so_many(readings, (1 + readings.log_rows / 256) | 1),
          .few = every_so_many(readings, 1 + readings.log_rows / 32)};
}

}  // namespace

void Extent::merge(Extent& later) {
  low.merge(later.low, true);
  high.merge(later.high, false);
  zeros += later.zeros;
  changes += later.changes;
  repeats += later.repeats;
  merge_answers(spaced, later.spaced);
  merge_answers(few, later.few);
}

std::vector<Extent> measure_extents(SegmentedLog& log) {
  std::vector<WholeColumn> probes(log.head().signals.cols());
  for (Index col = 0; col < std::ssize(probes); ++col) probes[col].column = col;
  return measure_columns<measure_extent>(log, probes);
}

std::array<Index, 3> count_equal(std::span<const double> values, std::array<double, 3> wanted) {
  const double* data = values.data();
  double first = 0;
  double second = 0;
  double third = 0;
#pragma omp simd reduction(+ : first, second, third)
  for (std::size_t row = 0; row < values.size(); ++row) {
    first += data[row] == wanted[0] ? 1.0 : 0.0;
    second += data[row] == wanted[1] ? 1.0 : 0.0;
    third += data[row] == wanted[2] ? 1.0 : 0.0;
  }
  return {static_cast<Index>(first), static_cast<Index>(second), static_cast<Index>(third)};
}

}  // namespace robsid::robust
