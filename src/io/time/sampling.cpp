#include "io/time/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace robsid::io {
namespace {

constexpr Index kMostMeasuredSteps = 1 << 17;
constexpr double kCoarseRepeatShare = 0.2;

std::vector<double> measured_steps(const ColumnCursor& stamps, std::span<const Range> runs) {
  Index rows = 0;
  for (const Range run : runs) rows += run.size();
  // Uneven strides, so that no pattern in the steps is sampled in phase.
  const Index longest_stride = std::max<Index>(1, 2 * (rows / kMostMeasuredSteps) - 1);
  std::minstd_rand random;  // NOLINT(cert-msc51-cpp): the same choice each time is the point.
  std::vector<double> steps;
  for (const Range run : runs) {
    for (Index row = run.begin + 1; row < run.end;) {
      const double step = stamps[row] - stamps[row - 1];
      if (std::isfinite(step)) steps.push_back(step);
      row += longest_stride == 1 ? 1 : 1 + static_cast<Index>(random()) % longest_stride;
    }
  }
  return steps;
}

double median_step(std::vector<double>& steps) {
  const auto upper = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, upper);
  return steps.size() % 2 == 1 ? *upper : (*std::max_element(steps.begin(), upper) + *upper) / 2;
}

/// The shortest decimal that the rounding errors of the stamps cannot tell from `step`.
double tidy_step(double step, const ColumnCursor& stamps, std::span<const Range> runs) {
  double largest = step;
  for (const Range run : runs) {
    for (const Index row : {run.begin, (run.begin + run.end) / 2, run.end - 1}) {
      if (run.size() > 0 && std::isfinite(stamps[row]))
        largest = std::max(largest, std::abs(stamps[row]));
    }
  }
  const double error = std::min(2 * std::numeric_limits<double>::epsilon() * largest, 1e-3 * step);
  double scale = 1;
  for (int decimals = 0; decimals <= 18; ++decimals, scale *= 10) {
    const double rounded = std::round(step * scale) / scale;
    if (std::abs(rounded - step) <= error) return rounded;
  }
  return step;
}

/// Counts from one tick of the stamps to a later one, so that the ticks at the ends, which hold
/// only some of their rows, do not bias it.
std::optional<double> mean_step(const ColumnCursor& stamps, std::span<const Range> runs,
                                StepWindow window) {
  double time = 0;
  Index rows = 0;
  for (const Range run : runs) {
    Index last_tick = -1;
    for (Index row = run.begin + 1; row < run.end; ++row) {
      const double step = stamps[row] - stamps[row - 1];
      if (step == 0) continue;
      if (last_tick >= 0 && window.holds(step)) {
        time += step;
        rows += row - last_tick;
      }
      last_tick = window.holds(step) ? row : -1;
    }
  }
  return rows == 0 || !(time > 0) ? std::nullopt : std::optional(time / static_cast<double>(rows));
}

}  // namespace

Sampling measure_sampling(const ColumnCursor& stamps, std::span<const Range> runs) {
  std::vector<double> steps = measured_steps(stamps, runs);
  const auto all = static_cast<double>(steps.size());
  const auto repeats = static_cast<double>(std::erase(steps, 0.0));
  const auto backward =
      static_cast<double>(std::erase_if(steps, [](double step) { return step < 0; }));
  if (steps.empty()) return {};
  Sampling sampling{.step = tidy_step(median_step(steps), stamps, runs),
                    .backward_share = backward / (all - repeats)};
  if (repeats >= kCoarseRepeatShare * all && repeats > 2) {
    const double tick = *sampling.step;
    sampling.coarse_window = {-0.5 * tick, 2.5 * tick};
    sampling.step = mean_step(stamps, runs, *sampling.coarse_window);
    if (sampling.step) sampling.step = tidy_step(*sampling.step, stamps, runs);
  }
  return sampling;
}

std::vector<Index> find_gaps(const ColumnCursor& stamps, std::span<const Range> runs,
                             StepWindow window) {
  std::vector<Index> gaps;
  for (const Range run : runs) {
    for (Index row = run.begin + 1; row < run.end; ++row) {
      if (!window.holds(stamps[row] - stamps[row - 1])) gaps.push_back(row);
    }
  }
  return gaps;
}

}  // namespace robsid::io
