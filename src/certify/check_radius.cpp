// Verifies an error bound. With H the error of the coefficients, a clean step has
// |H z_t| <= |r_t| + noise, so the clean ones among the kept steps hold H small, unless the attacks
// that hide among those steps take a whole direction with them. Steps that are proved attacked
// leave fewer attacks to hide. docs/evidence.md has the proof.

#include <algorithm>
#include <cmath>

#include "certify/radius.hpp"
#include "core/linalg.hpp"

namespace robsid {
namespace {

/// Bounds on a disturbance or on H z, over the kept steps: in all, and per state.
struct Energy {
  double total = 0;
  Vector states;
};

/// The weighted norms over the kept steps of `sizes`, each enlarged by the noise bound.
Energy weighted_energy(const Tall& sizes, const AttackBudget& budget, const Vector& weights) {
  const double margin = 1 + rounding(sizes.size());
  Energy energy{.states = Vector(sizes.cols())};
  for (Index state = 0; state < sizes.cols(); ++state) {
    energy.states[state] =
        ((sizes.col(state).array() + budget.entries[state]) * weights.array()).matrix().norm() *
        margin;
  }
  const double total = ((row_norms(sizes).array() + budget.norm) * weights.array()).matrix().norm();
  energy.total = std::min(total, energy.states.norm()) * margin;
  energy.states = energy.states.cwiseMin(energy.total);
  return energy;
}

/// Without the hidden attacks, the kept rows' Gram matrix is still at least `floor` in all but
/// `lost` directions.
struct Coverage {
  Index lost = 0;
  double floor = 0;
};

Coverage coverage(const FourthMoment& moment, double moment_bound, Index hidden) {
  if (hidden == 0) return {0, 1};
  const double root =
      std::sqrt(sum_of_largest(moment.norms.cwiseAbs2(), hidden)) + 2 * moment.white.defect;
  const double trace = root * root;
  const double largest = std::min(trace, std::sqrt(static_cast<double>(hidden) * moment_bound));
  if (largest < 1 - kVerdictMargin) return {0, 1 - largest - rounding(0)};
  const double lost = std::floor(1.02 * trace);
  return {static_cast<Index>(lost), 1 - trace / (lost + 1)};
}

/// The steps that were not kept, and how many of them can still be clean.
class OtherSteps {
 public:
  OtherSteps(const Tall& z, const Residuals& residuals, const AttackBudget& budget,
             const Whitened& white, const RadiusEvidence& evidence, Context& context)
      : weights_(evidence.other_weights) {
    const std::vector<Index> steps = other_rows(evidence.kept, z.rows());
    const Image image = image_of(rows_of(z, steps), white, context);
    reach_ = (row_norms(image.rows) + image.error) / white.least_gain();
    values_ = rows_of(residuals.values, steps);
    allowed_ = rows_of(residuals.error, steps);
    allowed_norms_ = row_norms(allowed_).array() + budget.norm;
    allowed_.rowwise() += budget.entries.transpose();
    spread_ = whiten(values_, weights_, context);
  }

  [[nodiscard]] Index size() const { return values_.rows(); }

  [[nodiscard]] Index possibly_clean(const Coverage& covered, const Energy& energy) const {
    const Vector reach = reach_ / std::sqrt(covered.floor);
    const Vector slack = (allowed_norms_ + energy.total * reach) * (1 + kVerdictMargin);
    if (covered.lost > 0) return near_subspace(covered.lost, slack);
    Mask attacked = row_norms(values_).array() > slack.array();
    for (Index state = 0; state < values_.cols(); ++state) {
      const Vector limit = allowed_.col(state) + energy.states[state] * reach;
      attacked =
          attacked || values_.col(state).array().abs() > limit.array() * (1 + kVerdictMargin);
    }
    return size() - attacked.count();
  }

 private:
  /// H is a matrix of that rank plus a small one, so the clean steps' residuals lie within `slack`
  /// of one subspace. Orthonormal rows put at most its dimension of their squared norms into it.
  [[nodiscard]] Index near_subspace(Index rank, const Vector& slack) const {
    if (!spread_.full_rank()) return size();
    const Vector lengths = (row_norms(spread_.rows).array() - 2 * spread_.defect).max(0);
    const Vector outside = spread_.inverse_norm() * weights_.cwiseProduct(slack);
    Vector inside = lengths.cwiseAbs2() - outside.cwiseAbs2();
    inside = (inside.array() > 0).select(inside, 0);
    std::sort(inside.data(), inside.data() + size());
    double room = static_cast<double>(rank) * (1 + kVerdictMargin);
    Index count = 0;
    while (count < size() && (room -= inside[count]) >= 0) ++count;
    return count;
  }

  const Vector& weights_;
  Vector reach_;  // bounds the whitened regressors' norms
  Tall values_;
  Tall allowed_;  // for the disturbance and rounding
  Vector allowed_norms_;
  Whitened spread_;
};

}  // namespace

// Without the hidden steps, least squares leaves at least |e|^2 - |e_hidden|^2 / floor.
bool too_noisy(const Residuals& kept, const AttackBudget& budget, const Whitened& white,
               const Vector& weights, Index hidden, double floor, Context& context) {
  Tall scatter = weights.asDiagonal() * kept.values;
  const double blur = 4 * white.defect * scatter.norm() / floor;
  scatter -= mapped(white.rows, crossed(scatter, white.rows, context), context);
  const auto exceeds = [&](const Vector& squares, double allowed) {
    const double left = squares.sum() - sum_of_largest(squares, hidden) / floor;
    return left > (allowed + blur) * (allowed + blur);
  };
  const Energy allowed = weighted_energy(2 * kept.error, budget, weights);
  for (Index state = 0; state < scatter.cols(); ++state) {
    if (exceeds(scatter.col(state).cwiseAbs2(), allowed.states[state])) return true;
  }
  return exceeds(row_norms(scatter).cwiseAbs2(), allowed.total);
}

ErrorBound check_radius(const Tall& z, const Residuals& residuals, const AttackBudget& budget,
                        const FourthMoment& moment, RadiusEvidence evidence, Context& context) {
  const Whitened& white = moment.white;
  const Vector& weights = evidence.moment.weights;
  const Residuals kept = residuals.at(evidence.kept);
  const Energy energy = weighted_energy(kept.values.cwiseAbs() + kept.error, budget, weights);
  const double moment_bound = moment.bound(evidence.moment.theta);
  const OtherSteps others(z, residuals, budget, white, evidence, context);

  Index hidden = budget.attacks;
  Coverage covered = coverage(moment, moment_bound, hidden);
  for (;;) {
    const Index left = budget.attacks - others.size() + others.possibly_clean(covered, energy);
    if (left < 0) return {.contradicted = true};
    if (left >= hidden) break;
    hidden = left;
    covered = coverage(moment, moment_bound, hidden);
  }
  if (covered.lost > 0) return {};
  if (too_noisy(kept, budget, white, weights, hidden, covered.floor, context)) {
    return {.contradicted = true};
  }
  const double gain = (1 + rounding(z.cols())) / std::sqrt(covered.floor);
  const Matrix widths = times_transposed(gain * energy.states, white.inverse_columns());
  const double radius = gain * energy.total * white.inverse_norm();
  if (!std::isfinite(radius) || !widths.allFinite()) return {};
  return {.radius = radius,
          .widths = widths,
          .covered = covered.floor,
          .evidence = std::move(evidence)};
}

}  // namespace robsid
