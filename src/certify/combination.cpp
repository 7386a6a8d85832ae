#include "certify/combination.hpp"

#include <algorithm>
#include <cmath>

#include "robsid/null_space.hpp"
#include "robsid/regress.hpp"

namespace robsid {

void rebuild_exactly(const Tall& q, const Matrix& targets, Tall& gamma, Context& context) {
  gamma += mapped(q, targets - crossed(gamma, q, context), context);
}

LeastPeak least_peak(const Tall& q, const Vector& target, Context& context, double tolerance) {
  const Index size = q.cols();
  Index pivot = 0;
  const double length = target.cwiseAbs().maxCoeff(&pivot);
  Vector direction = Vector::Unit(size, pivot);
  if (length == 0 || !target.allFinite()) return {Vector::Zero(q.rows()), direction};

  // The least |q h|_1 with h[pivot] = 1 - the others' part of target' h / target[pivot].
  Tall dual = q.col(pivot).cwiseSign();
  if (size > 1) {
    const Vector slopes = target / target[pivot];
    const auto free = [&](Index i) { return i < pivot ? i : i + 1; };
    Tall others(q.rows(), size - 1);
    for (Index i = 0; i < size - 1; ++i) {
      others.col(i) = q.col(free(i)) - slopes[free(i)] * q.col(pivot);
    }
    const Regression solved =
        regress(others, q.col(pivot), {.stopping = {.tolerance = tolerance}, .threads = 1});
    for (Index i = 0; i < size - 1; ++i) {
      direction[free(i)] = -solved.coef(0, i);
      direction[pivot] += solved.coef(0, i) * slopes[free(i)];
    }
    dual = solved.dual();
  }
  const double least = dual.col(0).dot(q.col(pivot));
  dual *= least > 0 ? target[pivot] / least : 0;
  rebuild_exactly(q, target.transpose(), dual, context);
  return {dual, direction};
}

Tall spread_combinations(const Tall& q, const Tall& targets, const PeakGoal& goal,
                         Context& context) {
  Tall gamma = mapped(q, targets, context);
  Tall best = gamma;
  double best_peak = kUnbounded;
  Vector prices = Vector::Ones(q.rows());  // A row's price rises while its sum is near the peak.
  Matrix multipliers(targets.rows(), targets.cols());
  Tall weights(q.rows(), targets.rows());
  for (int round = 0;; ++round) {
    Vector sums = Vector::Zero(q.rows());
    for (Index i = 0; i < gamma.cols(); ++i) sums += gamma.col(i).cwiseAbs();
    const double peak = sums.maxCoeff();
    if (peak < best_peak) {
      best_peak = peak;
      best = gamma;
    }
    const bool nearly = best_peak >= goal.decisive && best_peak < 1.1 * goal.decisive;
    if (!(peak > goal.close_enough) || round >= (nearly ? 5 : 1) * goal.rounds) break;

    sums /= peak;
    prices.array() *= sums.array().max(1e-3).sqrt();
    prices = (prices / prices.maxCoeff()).cwiseMax(1e-8);
    const Vector ease = (prices.array() * sums.array().max(1e-6).sqrt()).inverse();
    context.parallel_for(targets.rows(), [&](Index i) {
      const double least = std::max(1e-5 * gamma.col(i).cwiseAbs().maxCoeff(), 1e-100);
      const Vector column = (gamma.col(i).array().abs() + least) * ease.array();
      multipliers.row(i) = weighted_solve(q, column, targets.row(i), context);
      weights.col(i) = column;
    });
    gamma = mapped(q, multipliers, context).cwiseProduct(weights);
    rebuild_exactly(q, targets, gamma, context);
  }
  return best;
}

}  // namespace robsid
