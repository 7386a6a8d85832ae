#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "solve/dual_point.hpp"
#include "solve/hessian.hpp"
#include "solve/solve.hpp"
#include "solve/stages.hpp"
#include "solve/step_hessian.hpp"

namespace robsid {
namespace {

/// A solved search can still be a little off residuals that should vanish; this lands on them.
void land_on_exact_steps(Search& search) {
  fit_exact_steps(search, search.coef(),
                  std::max(1e-6 * search.mean_residual(), 64 * search.least_smoothing()));
}

/// With many steps per regressor the smoothed objective is benign, and its passes are cheaper.
bool suits_interior_point(const Shape& shape) {
  const auto [steps, p, n] = shape;
  constexpr Index kStatePerTarget = 8;
  return hessian_fits(shape) && steps <= (n == 1 ? 60 * (p + 5) : 30 * p) &&
         steps * (p + kStatePerTarget * (n + 1)) <= kMostSelectedValues;
}

void run_stages(Search& search) {
  constexpr double kSecondOrderIterations = 12;
  const Shape shape = search.shape();
  const bool by_steps = suits_step_hessian(shape);
  const double cost = by_steps ? StepHessian::cost(shape) : hessian_cost(shape);
  const double patience =
      shape.targets == 1 ? 1 : std::min(kSecondOrderIterations * (2 + cost), 150.0);
  reweight(search, patience);
  const bool second_order = !search.solved();
  if (second_order) {
    if (search.problem().conditioning().inflation > 1e4) search.whiten();
    if (by_steps) follow_path_by_steps(search);
    if (!search.solved() && suits_interior_point(shape)) {
      run_interior_point(search, search.mean_residual() / 4);
    }
    if (!search.solved()) follow_smoothing_path(search);
  }
  if (search.solved() && !search.is_exact() && (second_order || search.some_tiny()))
    land_on_exact_steps(search);
}

Regression minimise_norms(Problem problem, const Stopping& stopping, Context& context) {
  const auto search = std::make_shared<Search>(std::move(problem), stopping, context);
  run_stages(*search);
  const double scale = search->problem().target_scale(0);
  return {.coef = search->problem().original(search->coef()),
          .objective = search->objective() / scale,
          .lower_bound = search->lower_bound() / scale,
          .status = search->status(),
          .iterations = search->iterations(),
          .dual = [search, threads = context.threads()] {
            Context later(threads);
            return feasible_dual(search->problem(), search->dual(), later);
          }};
}

/// The absolute entries separate into one regression per target.
Regression minimise_entries(const Problem& problem, Index regressors, const Stopping& stopping,
                            Context& context) {
  const auto [steps, p, n] = problem.shape();
  std::vector<Regression> parts(n);
  const auto solve_part = [&](Index j) {
    parts[j] = minimise_norms(problem.for_target(j, context), stopping, context);
  };
  // Short passes leave threads idle, and many searches at once on a long log would take memory.
  constexpr Index kShortLog = 100'000;
  if (steps * (p + 1) <= kShortLog) {
    context.parallel_for(n, solve_part);
  } else {
    for (Index j = 0; j < n; ++j) solve_part(j);
  }

  Regression result{.coef = Matrix(n, regressors)};
  for (Index j = 0; j < n; ++j) {
    result.coef.row(j) = parts[j].coef;
    result.objective += parts[j].objective;
    result.lower_bound += parts[j].lower_bound;
    result.iterations = std::max(result.iterations, parts[j].iterations);
    if (!converged(parts[j].status)) result.status = parts[j].status;
  }
  result.dual = [parts = std::move(parts), steps = steps] {
    Matrix dual(steps, std::ssize(parts));
    for (Index j = 0; j < dual.cols(); ++j) dual.col(j) = parts[j].dual();
    return dual;
  };
  return result;
}

}  // namespace

Regression minimise(const Source& source, Loss loss, const Stopping& stopping, Context& context) {
  const bool joint = loss == Loss::kSumOfNorms;
  Problem problem(source, condition(source, standard_frame(source, joint, context), context),
                  context);
  std::vector<Redundancy> redundant = problem.conditioning().redundant;
  Regression result = joint
                          ? minimise_norms(std::move(problem), stopping, context)
                          : minimise_entries(problem, source.shape().regressors, stopping, context);
  result.redundant = std::move(redundant);
  return result;
}

}  // namespace robsid
