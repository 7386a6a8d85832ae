#include "certify/radius.hpp"

#include <limits>

#include "certify/weights.hpp"

namespace robsid {
namespace {

/// The steps that look clean, and at least as many as the budget says that there are.
std::vector<Index> plausible_steps(const Residuals& residuals, const AttackBudget& budget) {
  const Vector misfit = residuals.misfit() / kExactMisfit;
  const double least = std::numeric_limits<double>::min();
  Vector excess = Vector::Zero(misfit.size());
  for (Index state = 0; state < budget.entries.size(); ++state) {
    excess = excess.cwiseMax(residuals.values.col(state).cwiseAbs() /
                             (2 * budget.entries[state] + least));
  }
  // Steps within rounding are clean; the others are ranked by the noise bound, if there is one.
  excess = budget.norm > 0 ? Vector((misfit.array() <= 1).select(0, excess)) : misfit;
  const double limit = ranked_value(excess, excess.size() - budget.attacks - 1);
  return rows_where(excess.array() <= std::max(1.0, limit));
}

}  // namespace

ErrorBound bound_error(const Tall& z, const Residuals& residuals, const AttackBudget& budget,
                       Job& job) {
  if (budget.attacks >= z.rows() || !residuals.in_range()) return {};
  Context& context = job.context;
  RadiusEvidence evidence{.kept = plausible_steps(residuals, budget)};
  const Tall kept = rows_of(z, evidence.kept);
  evidence.other_weights =
      levelling_scales(rows_of(residuals.values, other_rows(evidence.kept, z.rows())), 0, context);
  const Vector ones = Vector::Ones(kept.rows());
  ErrorBound best{.collinear = true};
  // Equal weights lose least to noise; level rows leave the least to a few hidden attacks.
  for (const double unlevelled : {1.0, 0.5, 0.05}) {
    evidence.moment.weights = unlevelled == 1 ? ones : levelling_scales(kept, unlevelled, context);
    const FourthMoment moment(whiten(kept, evidence.moment.weights, context), ones,
                              job.affords_moment(kept.rows(), kept.cols()), context);
    if (!moment.white.full_rank()) continue;
    best.collinear = false;
    evidence.moment.theta = best_theta(moment);
    ErrorBound found = check_radius(z, residuals, budget, moment, evidence, context);
    if (found.contradicted) return found;
    if (found.radius < best.radius) best = std::move(found);
    // Another weighting gains little by now, and on a long log it takes a second.
    if (best.covered > 0.8 && job.programs(kept.rows(), kept.cols()) < 20) break;
  }
  return best;
}

}  // namespace robsid
