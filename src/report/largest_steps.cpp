#include "report/largest_steps.hpp"

#include <algorithm>
#include <functional>

namespace robsid {

std::vector<LargeStep> largest_steps(const Fit& fit, int threads) {
  constexpr std::size_t kCount = 10;
  const Matrix d = disturbances(fit, threads);
  std::vector<LargeStep> steps;
  for (Index row = 0; row < d.rows(); ++row) {
    LargeStep step{.row = row, .norm = d.row(row).norm()};
    if (!(step.norm > (steps.size() < kCount ? 0 : steps.back().norm))) continue;
    d.row(row).cwiseAbs().maxCoeff(&step.channel);
    step.value = d(row, step.channel);
    steps.insert(std::ranges::upper_bound(steps, step.norm, std::greater(), &LargeStep::norm),
                 step);
    steps.resize(std::min(steps.size(), kCount));
  }
  return steps;
}

}  // namespace robsid
