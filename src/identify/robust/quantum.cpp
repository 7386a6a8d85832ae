#include "identify/robust/quantum.hpp"

#include <algorithm>
#include <cmath>

#include "identify/robust/quantile.hpp"
#include "kernels/source.hpp"

namespace robsid::robust {
namespace {

std::vector<double> sorted_readings(std::span<const double> values,
                                    std::span<const double> pinned) {
  std::vector<double> sorted;
  for (const double value : values) {
    if (std::isfinite(value) && std::ranges::count(pinned, value) == 0) sorted.push_back(value);
  }
  std::ranges::sort(sorted);
  return sorted;
}

/// Ascending, and without the `outer` readings at each end.
std::vector<double> recurring_levels(const std::vector<double>& sorted, std::size_t outer) {
  std::vector<double> levels;
  for (std::size_t k = 1 + outer; k + outer < sorted.size(); ++k) {
    const bool is_new = levels.empty() || levels.back() != sorted[k];
    if (is_new && sorted[k] == sorted[k - 1]) levels.push_back(sorted[k]);
  }
  return levels;
}

/// The gap between levels such that half of their range lies in gaps at least as wide.
double typical_gap(const std::vector<double>& levels) {
  if (levels.empty()) return 0;
  std::vector<double> gaps;
  for (std::size_t k = 1; k < levels.size(); ++k) gaps.push_back(levels[k] - levels[k - 1]);
  std::ranges::sort(gaps);
  double left = (levels.back() - levels.front()) / 2;
  for (const double gap : gaps) {
    left -= gap;
    if (left < 0) return gap;
  }
  return 0;
}

}  // namespace

std::vector<Range> quantum_rows(Index rows) { return spread_steps(rows, 2'000, 100); }

double usual_quantum(std::span<const double> values, std::span<const double> pinned) {
  const std::vector<double> sorted = sorted_readings(values, pinned);
  const std::vector<double> levels = recurring_levels(sorted, 0);
  std::vector<double> moves;
  for (std::size_t row = 1; row < values.size(); ++row) {
    const double move = std::abs(values[row] - values[row - 1]);
    if (move > 0 && std::ranges::binary_search(levels, values[row]) &&
        std::ranges::binary_search(levels, values[row - 1])) {
      moves.push_back(move);
    }
  }
  if (moves.size() < 3) return 0;
  // A filtered reading jitters around each level, and those moves never carry it to the next.
  // Wild readings recur by chance and leave wide gaps too, but only at the ends.
  const double jitter = typical_gap(recurring_levels(sorted, sorted.size() / 20)) / 10;
  if (quantile(moves, 0.75) > jitter)
    std::erase_if(moves, [&](double move) { return move <= jitter; });
  // A low quantile, since attacks are moves too.
  return quantile(moves, 0.25);
}

}  // namespace robsid::robust
