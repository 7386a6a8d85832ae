#include "identify/robust/own_tail.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "core/linalg.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

/// The steps in or near a lasting fault, and those that use a bad reading: a jump whose
/// undoing explains the next step.
Marks with_other_cause(const StepSet& steps, const Trial& trial, const std::vector<float>& level,
                       const Matrix& residual) {
  const std::vector<float> crowding = levels(steps, trial, Marks(steps.size(), 1));
  const Matrix next = transition(steps, trial.law.coef);
  Marks explained(steps.size());
  const auto mark = [&](Index begin, Index end) {
    std::fill(explained.begin() + std::max<Index>(begin, 0),
              explained.begin() + std::min(end, steps.size()), 1);
  };
  for (Index step = 0; step < steps.size(); ++step) {
    if (crowding[step] > 1 || level[step] > 1) mark(step - kWindow / 2, step + kWindow / 2 + 1);
    if (!trial.fails(step) || step + 1 == steps.size() || !steps.linked[step + 1]) continue;
    const Vector undone = residual.col(step + 1) + next.lazyProduct(residual.col(step));
    const double left = trial.law.whiten.lazyProduct(undone).squaredNorm();
    if (trial.size[step + 1] > 4 * left + trial.law.limit) {
      mark(step, step + 1 + steps.setting().lags);
    }
  }
  return explained;
}

/// How far the steps that `wide` adds pull the slopes, over how far they would by chance.
double coherence(const StepSet& steps, const Trial& trial, const Marks& wide, const Law& law,
                 const Matrix& residual) {
  const StepTable& table = steps.table();
  const auto [size, p, n] = steps.shape();
  const Index added = count(wide) - count(trial.kept);
  Matrix regressors(added, p);
  Matrix errors(added, n);
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(p);
  for (Index step = 0, row = 0; step < size; ++step) {
    if (!wide[step]) continue;
    for (Index j = 0; j < p; ++j) sum[j] += table.at(step, j);
    if (trial.kept[step]) continue;
    for (Index j = 0; j < p; ++j) regressors(row, j) = table.at(step, j);
    errors.row(row++) = residual.col(step);
  }
  // A one-sided attack pulls the offset, and that is no sign of the plant.
  regressors.rowwise() -= sum / static_cast<double>(count(wide));
  regressors = times_transposed(regressors, law.root);
  errors = times_transposed(errors, law.whiten);
  const double by_chance = regressors.rowwise().squaredNorm().dot(errors.rowwise().squaredNorm());
  return transposed_times(errors, regressors).squaredNorm() / by_chance;
}

/// The share of the added steps' squares that the `explained` ones have.
double explained_share(const Trial& trial, const Marks& wide, const Marks& explained) {
  std::array<double, 2> squares{};
  for (std::size_t step = 0; step < wide.size(); ++step) {
    if (wide[step] && !trial.kept[step]) squares[explained[step]] += trial.distance[step];
  }
  return squares[1] / (squares[0] + squares[1]);
}

struct Growth {
  double ratio = 1;     ///< Of the noise variance, as a geometric mean over the states.
  bool stairs = false;  ///< Whether the added steps are a state's staircase.
};

/// A coarse reading whose grid is hidden, as after filtering, has a smooth residual and jumps that
/// pay it back. Together they add up to little, and that lasting part is what counts for its state.
Growth noise_growth(const Law& narrow, const Vector& narrow_lasting, const Law& wide,
                    const Vector& wide_lasting) {
  Growth growth;
  for (Index state = 0; state < narrow_lasting.size(); ++state) {
    const bool stairs = narrow_lasting[state] > 2 * narrow.variance[state] &&
                        wide_lasting[state] < 0.7 * wide.variance[state];
    const double factor = stairs ? wide_lasting[state] / narrow_lasting[state]
                                 : wide.variance[state] / narrow.variance[state];
    growth.ratio *= std::pow(factor, ratio(1, narrow_lasting.size()));
    growth.stairs = growth.stairs || stairs;
  }
  return growth;
}

/// The distances, doubling from the cut, at which the failing steps have all but run out.
std::vector<double> gaps_in_tail(const StepSet& steps, const Trial& trial) {
  constexpr int kShells = 12;
  std::array<Index, kShells> counts{};
  for (Index step = 0; step < steps.size(); ++step) {
    if (!trial.fails(step) || steps.prior[step] != Prior::kOpen) continue;
    const int shell = std::ilogb(trial.distance[step] / trial.cut);
    if (shell < kShells) ++counts[shell];
  }
  std::vector<double> gaps;
  Index inside = 0;
  Index inside_last = 1;
  for (int shell = 1; shell < kShells; ++shell) {
    inside += counts[shell - 1];
    if (inside <= inside_last || 10 * counts[shell] > inside) continue;
    gaps.push_back(std::ldexp(trial.cut, shell));
    inside_last = inside;
  }
  return gaps;
}

}  // namespace

Marks with_tail(const StepSet& steps, const Trial& trial, const std::vector<float>& level,
                double reach) {
  Marks wide = trial.kept;
  Index tainted = 0;  // Up to here, the regressors hold a row that was reached by a wild jump.
  for (Index step = 0; step < steps.size(); ++step) {
    if (trial.distance[step] > reach) {
      tainted = step + 1 + steps.setting().lags;
    } else if (step >= tainted && trial.size[step] <= reach && steps.prior[step] == Prior::kOpen &&
               level[step] <= 1) {
      wide[step] = 1;
    }
  }
  return wide;
}

double own_tail_reach(const StepSet& steps, const Trial& trial, const std::vector<float>& level) {
  constexpr double kMildRatio = 5;
  constexpr double kCoherent = 2;
  const std::vector<double> gaps = gaps_in_tail(steps, trial);
  if (gaps.empty()) return 0;
  const Matrix residual = residuals(steps, trial.law.coef, {0, steps.size()});
  // A model of few steps is soon outside the range that it knows, and fails for stretches on end.
  const bool few = count(trial.kept) < 15 * steps.shape().regressors;
  const Vector lasting = lasting_variance(steps, trial.law, trial.kept);
  Marks explained;
  double reach = 0;
  for (const double gap : gaps) {
    const Marks wide = with_tail(steps, trial, level, gap);
    if (wide == trial.kept) continue;
    const Law law = learn(steps, wide, trial.law.coef);
    const Growth growth = noise_growth(trial.law, lasting, law, lasting_variance(steps, law, wide));
    if (growth.ratio > kMildRatio) break;
    if (!growth.stairs && !(coherence(steps, trial, wide, law, residual) > kCoherent)) continue;
    if (explained.empty()) explained = with_other_cause(steps, trial, level, residual);
    if (few || explained_share(trial, wide, explained) < 0.75) reach = gap;
  }
  return reach;
}

}  // namespace robsid::robust
