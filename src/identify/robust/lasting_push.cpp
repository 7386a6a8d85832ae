#include "identify/robust/lasting_push.hpp"

#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "identify/robust/admission.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/push_search.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/regime.hpp"

namespace robsid::robust {
namespace {

/// The kept steps on the side of `stretch` that has fewer trusted steps, or else fewer steps.
Marks pushed_steps(const StepSet& steps, const Marks& kept, Range stretch) {
  Marks inside(steps.size());
  std::pair<Index, Index> surplus;
  for (Index step = 0; step < steps.size(); ++step) {
    inside[step] = step >= stretch.begin && step < stretch.end;
    const Index side = inside[step] ? 1 : -1;
    surplus.first += steps.prior[step] == Prior::kTrusted ? side : 0;
    surplus.second += kept[step] ? side : 0;
  }
  const bool outside = surplus > std::pair<Index, Index>();
  for (Index step = 0; step < steps.size(); ++step) {
    inside[step] = kept[step] && static_cast<bool>(inside[step]) != outside;
  }
  return inside;
}

/// The fit of `calm`, with distances whose mean passes the limit part of the way to the mean
/// residual of the `pushed` steps.
Trial gauge_of(const StepSet& steps, Marks calm, const Marks& pushed, const Push& push,
               const Matrix& coef) {
  Law law = learn(steps, calm, coef);
  const Matrix residual = residuals(steps, law.coef, {0, steps.size()});
  Vector mean = Vector::Zero(residual.rows());
  for (Index step = 0; step < steps.size(); ++step) {
    if (pushed[step]) mean += residual.col(step);
  }
  mean /= static_cast<double>(count(pushed));
  const double size = law.whiten.lazyProduct(mean).norm();
  const Vector side = mean / size;
  // Squares hardly show a mild push, unless they are measured from a point on its other side.
  const double back = std::clamp(4 - 1.5 * size, 0.0, 2.0);
  law.coef -= back * side.lazyProduct(push.constant);
  const double reach = back + std::min(size / 2, 1.6);
  const double weight = (law.limit - static_cast<double>(side.size() - 1)) / (reach * reach + 1);
  const Matrix root = invert_lower(law.whiten);
  law.whiten = whitener(times_transposed(root, root) -
                        (1 - 1 / weight) * side.lazyProduct(side.transpose()));
  return judge(steps, std::move(law), std::move(calm));
}

/// The share of the `among` steps that are marked.
double share_marked(const Marks& marks, const Marks& among) {
  Index marked = 0;
  for (std::size_t step = 0; step < marks.size(); ++step) marked += marks[step] & among[step];
  return ratio(marked, count(among));
}

}  // namespace

std::optional<Trial> without_lasting_push(const StepSet& steps, const Trial& trial) {
  const auto [size, p, n] = steps.shape();
  if (steps.setting().known.any() || count(trial.kept) < std::max(8 * (p + n), 5 * kWindow)) {
    return {};
  }
  const std::optional<Push> push = find_push(steps, trial);
  if (!push) return {};
  const Range stretch = push->steps;
  const Marks pushed = pushed_steps(steps, trial.kept, stretch);
  // Where the inputs tell the stretch, it is another operating point of a nonlinear plant.
  if (steps.setting().inputs > 0 && explained_by_inputs(steps, pushed, trial.kept) > 0.5) return {};

  Marks others = trial.kept;
  const Index margin = std::max(kWindow / 2, size / 60);
  for (Index step = 0; step < size; ++step) {
    const bool near = (stretch.begin > 0 && std::abs(step - stretch.begin) < margin) ||
                      (stretch.end < size && std::abs(step - stretch.end) < margin);
    others[step] &= !pushed[step] && !near;
  }
  const Trial first = gauge_of(steps, others, pushed, *push, trial.law.coef);
  Marks calm = calm_steps(steps, levels(steps, first, trial.kept), trial.kept);
  // A push that the levels cannot outline would be fitted after all, in a long log.
  if (share_marked(calm, pushed) > 0.2 || share_marked(calm, others) < 0.8) return {};
  // Without a trusted period, the healthy steps are taken to be about half of the log at least.
  if (ratio(count(calm), size) < 0.45 && count(marks_of(steps, Prior::kTrusted)) == 0) return {};
  return gauge_of(steps, std::move(calm), pushed, *push, first.law.coef);
}

}  // namespace robsid::robust
