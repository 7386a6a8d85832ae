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

/// The kept steps on that side of `inside` which has fewer trusted steps, or else fewer steps.
Marks pushed_steps(const StepSet& steps, const Marks& kept, Marks inside) {
  std::pair<Index, Index> surplus;
  for (Index step = 0; step < steps.size(); ++step) {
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

/// `marks` without the steps within `margin` of the push's starts and ends.
Marks clear_of_edges(Marks marks, const Marks& push, Index margin) {
  const Index size = std::ssize(marks);
  for (Index step = 1; step < size; ++step) {
    if (push[step] == push[step - 1]) continue;
    std::fill(marks.begin() + std::max<Index>(step - margin, 0),
              marks.begin() + std::min(step + margin, size), 0);
  }
  return marks;
}

/// The fit of `calm`, with distances whose mean passes the limit part of the way to the mean
/// residual of the `pushed` steps.
Trial gauge_of(const StepSet& steps, Marks calm, const Marks& pushed, const Trial& trial) {
  Law law = learn(steps, calm, trial.law.coef);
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
  law.coef -= back * side.lazyProduct(constant_coefficients(steps, trial));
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
  const std::optional<Marks> push = find_push(steps, trial);
  if (!push) return {};
  const Marks pushed = pushed_steps(steps, trial.kept, *push);
  // Where the inputs tell the stretch, it is another operating point of a nonlinear plant.
  if (steps.setting().inputs > 0 && explained_by_inputs(steps, pushed, trial.kept) > 0.5) return {};
  Marks others = trial.kept;
  for (Index step = 0; step < size; ++step) others[step] &= !pushed[step];
  // Without a trusted period, the healthy steps are taken to be about half of the log at least.
  if (ratio(count(others), size) < 0.45 && count(marks_of(steps, Prior::kTrusted)) == 0) return {};

  const Marks far = clear_of_edges(others, *push, std::max(kWindow, size / 60));
  if (count(far) < 3 * (p + n)) return {};
  const Trial first = gauge_of(steps, far, pushed, trial);
  Marks calm = calm_steps(steps, levels(steps, first, trial.kept), trial.kept);
  // A push that the levels cannot outline would be fitted after all, in a long log.
  if (share_marked(calm, pushed) > 0.2 || share_marked(calm, far) < 0.8) return {};
  return gauge_of(steps, std::move(calm), pushed, trial);
}

}  // namespace robsid::robust
