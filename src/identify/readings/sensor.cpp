#include "identify/readings/sensor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/ranked.hpp"
#include "identify/tuning.hpp"

namespace robsid {
namespace {

constexpr double kRounding = 8 * std::numeric_limits<double>::epsilon();

double value_at_share(std::vector<double>& values, double share) {
  return ranked(std::span(values),
                static_cast<Index>(std::round(share * static_cast<double>(values.size() - 1))));
}

bool repeats(double before, double value) {
  return std::abs(value - before) <= kRounding * std::abs(value);
}

bool lies_between(double before, double value, double after) {
  const double bend = std::abs((after - value) - (value - before));
  return bend <= 1e-7 * std::abs(after - before) + kRounding * std::abs(value);
}

/// The step of which most moves are multiples, or 0.
double grid_step(std::vector<double> moves) {
  if (moves.empty()) return 0;
  const double step = value_at_share(moves, 0.1);
  const auto on_grid = std::ranges::count_if(moves, [&](double move) {
    const double multiple = std::round(move / step);
    return multiple >= 1 && std::abs(move / step - multiple) < 0.11;
  });
  return 3 * on_grid > 2 * std::ssize(moves) ? step : 0;
}

}  // namespace

Sensor Sensor::of(std::span<const double> values) {
  std::vector<double> finite;
  std::vector<double> moves;
  Index held = 0;
  Index straight = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isfinite(values[row])) continue;
    finite.push_back(values[row]);
    if (row == 0 || !std::isfinite(values[row - 1])) continue;
    if (repeats(values[row - 1], values[row])) {
      ++held;
      continue;
    }
    moves.push_back(std::abs(values[row] - values[row - 1]));
    if (row > 1 && lies_between(values[row - 2], values[row - 1], values[row])) ++straight;
  }
  Sensor sensor;
  if (finite.empty()) return sensor;
  const Index moved = std::ssize(moves);
  if (20 * held > moved) sensor.quantum = grid_step(std::move(moves));
  sensor.interpolates = sensor.quantum == 0 && 5 * straight > 2 * moved;
  sensor.centre = value_at_share(finite, 0.5);
  // A plant that rests for most of the log shows its range only in the outer quantiles.
  for (const double tail : {0.05, 0.005, 0.0}) {
    const double range = value_at_share(finite, 1 - tail) / 3 - value_at_share(finite, tail) / 3;
    if (range <= kRounding * std::abs(sensor.centre)) continue;
    sensor.spread = range;
    break;
  }
  return sensor;
}

void Sensor::mark(std::span<const double> values, std::span<double> seen) const {
  const Index rows = std::ssize(values);
  const auto excursion = [&](Index row) { return std::abs(values[row] - centre); };
  for (Index row = 0; row < rows; ++row) {
    const bool held = quantum == 0 && row > 0 && repeats(values[row - 1], values[row]);
    const bool filled = interpolates && row > 0 && row + 1 < rows &&
                        lies_between(values[row - 1], values[row], values[row + 1]);
    seen[row] = std::isfinite(values[row]) && !held && !filled ? 1 : 0;
  }
  // A plant that goes far comes back by degrees, where a placeholder comes and goes by a jump.
  const double far = tuning::kFarReading * spread;
  for (Index first = 0; first < rows; ++first) {
    if (!(excursion(first) > far)) continue;
    Index end = first + 1;
    while (end < rows && excursion(end) > far) ++end;
    const bool jumps_in = first == 0 || !(2 * excursion(first - 1) > excursion(first));
    const bool jumps_out = end == rows || !(2 * excursion(end) > excursion(end - 1));
    if (jumps_in && jumps_out) std::fill(seen.begin() + first, seen.begin() + end, 0);
    first = end;
  }
}

}  // namespace robsid
