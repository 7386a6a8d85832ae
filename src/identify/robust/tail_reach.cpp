#include "identify/robust/tail_reach.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/regime.hpp"

namespace robsid::robust {

namespace {

/// The long bursts in which nearly every step fails. A tail comes and goes; those are faults, and
/// their levels do not show it, since few of their steps have passed.
Marks unbroken_bursts(const Trial& trial, const Marks& burst) {
  Marks lasting(burst.size());
  for (const Range& stretch : stretches_of(burst)) {
    Index failures = 0;
    for (Index step = stretch.begin; step < stretch.end; ++step) {
      failures += trial.fails(step) ? 1 : 0;
    }
    if (failures < kWindow || 10 * failures < 9 * stretch.size()) continue;
    const Index begin = std::max<Index>(stretch.begin - 2, 0);
    std::fill(lasting.begin() + begin,
              lasting.begin() + std::min(stretch.end + 2, std::ssize(lasting)), 1);
  }
  return lasting;
}

/// Whether a step is at most 1.5 times the reach, and less than 0.4 times above the second lowest
/// of its six neighbours, most of which may be pushed.
bool is_swell(const std::vector<float>& size, Index step, double limit) {
  constexpr Index kSide = 3;
  const double own = std::sqrt(size[step] / limit);
  if (own > 1.5 || step < kSide || step + kSide >= std::ssize(size)) return false;
  const auto near = size.begin() + step;
  return std::count_if(near - kSide, near + kSide + 1,
                       [&](float other) { return std::sqrt(other / limit) < own - 0.4; }) < 2;
}

}  // namespace

std::vector<Reach> gaps_in_tail(const StepSet& steps, const Trial& trial) {
  constexpr int kShells = 12;
  std::array<Index, kShells> counts{};
  for (Index step = 0; step < steps.size(); ++step) {
    if (!trial.fails(step) || steps.prior[step] != Prior::kOpen) continue;
    const int shell = std::ilogb(trial.distance[step] / trial.cut);
    if (shell < kShells) ++counts[shell];
  }
  std::vector<Reach> gaps;
  Index inside = 0;
  Index inside_last = 1;
  for (int shell = 1; shell < kShells; ++shell) {
    inside += counts[shell - 1];
    if (inside <= inside_last || 10 * counts[shell] > inside) continue;
    gaps.push_back({trial.law.whiten, std::ldexp(trial.cut, shell)});
    inside_last = inside;
  }
  return gaps;
}

std::optional<Reach> short_of_pushes(const StepSet& steps, const Trial& trial,
                                     const Matrix& residual) {
  const Index n = residual.rows();
  // Sums that are weighted by the squares, so that small residuals hardly count.
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(n);
  Eigen::ArrayXd sides = squares;
  Eigen::ArrayXd sizes = squares;
  Index failures = 0;
  Index runs = 0;
  for (Index step = 0; step < steps.size(); ++step) {
    if (!trial.fails(step) || steps.prior[step] != Prior::kOpen) continue;
    ++failures;
    runs += step == 0 || !trial.fails(step - 1) ? 1 : 0;
    for (Index state = 0; state < n; ++state) {
      const double value = residual(state, step);
      squares[state] += value * value;
      sides[state] += value * std::abs(value);
      sizes[state] += value * value * std::abs(value);
    }
  }
  const Eigen::ArrayXd variance = trial.law.variance;
  const bool one_sided = (sides.abs() / variance).sum() > 0.8 * (squares / variance).sum();
  if (!one_sided || runs < 10 || failures > 4 * runs || squares.minCoeff() == 0) return {};
  // In units of a push: from 0.4 on its side to 0.8 on the other, where there are none.
  constexpr double kRadius = 0.6;
  constexpr double kLean = -0.2;
  const Vector centre = kLean * sides * sizes / squares.square();
  return Reach{Vector(squares / sizes).asDiagonal(), static_cast<double>(n) * kRadius * kRadius,
               centre.lazyProduct(constant_coefficients(steps, trial))};
}

Marks with_tail(const StepSet& steps, const Trial& trial, const std::vector<float>& level,
                const Reach& reach) {
  Law measure = trial.law;
  measure.whiten = reach.whiten;
  measure.limit = reach.limit;
  const bool leans = reach.lean.size() > 0;
  if (leans) measure.coef += reach.lean;
  const std::vector<float> size = judge(steps, std::move(measure), trial.kept).size;
  const Marks burst = in_bursts(steps, trial);
  const Marks lasting = unbroken_bursts(trial, burst);
  Marks wide = trial.kept;
  Index tainted = 0;  // Up to here, the regressors hold a row that was reached by a larger jump.
  for (Index step = 0; step < steps.size(); ++step) {
    if (size[step] > reach.limit && !(leans && is_swell(size, step, reach.limit))) {
      tainted = step + 1 + steps.setting().lags;
    } else if (step >= tainted || (trial.leverage[step] < 0.25 && !burst[step])) {
      wide[step] |= steps.prior[step] == Prior::kOpen && level[step] <= 1 && !lasting[step];
    }
  }
  return wide;
}

}  // namespace robsid::robust
