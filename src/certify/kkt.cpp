#include <algorithm>
#include <cmath>
#include <tuple>

#include "certify/combination.hpp"
#include "certify/null_space.hpp"

namespace robsid {
namespace {

constexpr int kKktRounds = 12;
constexpr int kKktRoundsToDecide = 400;

/// The loss at given coefficients, split into the steps that they fit exactly and the others. Along
/// a change H it rises by at least |H z_exact|_c - <pull, H>.
struct KinkedLoss {
  std::vector<Index> exact;
  Whitened white;  // of the exact steps
  Matrix pull;     // the sum of the other steps' unit residuals times their whitened regressors
  double pull_error = 0;
  double exact_loss = 0;  // bounds the exact steps' part of the loss
};

KinkedLoss kinked_loss(const Tall& z, const Residuals& residuals, std::vector<Index> exact,
                       Context& context) {
  const std::vector<Index> others = other_rows(exact, z.rows());
  const Vector sizes = row_norms(residuals.values);
  const Vector errors = row_norms(residuals.error);
  KinkedLoss loss{std::move(exact), {}, {}};
  loss.white = whiten(rows_of(z, loss.exact), {}, context);
  loss.exact_loss = rows_of(sizes + errors, loss.exact).sum() * (1 + rounding(z.rows()));

  const Image image = image_of(rows_of(z, others), loss.white, context);
  const Vector inverse_sizes = rows_of(sizes, others).cwiseInverse();
  loss.pull =
      crossed(inverse_sizes.asDiagonal() * rows_of(residuals.values, others), image.rows, context);
  const Vector turns = 2 * rows_of(errors, others).cwiseProduct(inverse_sizes).array() +
                       rounding(z.rows() + residuals.values.cols());
  loss.pull_error = turns.dot(row_norms(image.rows) + image.error) + image.error.sum();
  return loss;
}

/// Multipliers g, a row per exact step, with g' q = -pull and a small longest row.
Tall find_multipliers(const KinkedLoss& loss, Job& job) {
  const Tall& q = loss.white.rows;
  const double affordable = job.work / (3 * Job::round_cost(q.rows(), q.cols()));
  Vector weights = Vector::Ones(q.rows());
  Vector best_weights = weights;
  Matrix best_gains = -loss.pull;
  double best = kUnbounded;
  for (int round = 0; round < kKktRoundsToDecide; ++round) {
    job.context.poll();
    const Matrix gains = weighted_solve(q, weights, -loss.pull, job.context);
    const Vector sizes = mapped_norms(q, gains, job.context);
    const double upper = sizes.cwiseProduct(weights).maxCoeff();
    const double lower = std::abs(gains.cwiseProduct(loss.pull).sum()) / sizes.sum();
    if (upper < best) std::tie(best, best_weights, best_gains) = std::tie(upper, weights, gains);
    const bool undecided = best >= 1 - 2 * kVerdictMargin && loss.pull.rows() > 1;
    if (!(lower < 1) || best <= 1.0001 * lower || round >= affordable) break;
    if (round >= kKktRounds && !undecided) break;
    weights = sizes.cwiseMax(1e-8 * sizes.mean()).cwiseInverse();
  }
  // With one state it is a linear program, on which reweighting is slow.
  if (loss.pull.rows() == 1 && job.programs(q.rows(), q.cols(), best < 1 ? 0.01 : 1) > 0) {
    return least_peak(q, -loss.pull.transpose(), job.context).combination;
  }
  Tall multipliers = best_weights.asDiagonal() * mapped(q, best_gains, job.context);
  rebuild_exactly(q, -loss.pull, multipliers, job.context);
  return multipliers;
}

/// Verifies any multipliers.
KktConstant check_multipliers(const KinkedLoss& loss, const Tall& multipliers, Context& context) {
  const Whitened& white = loss.white;
  const double missed = (loss.pull + crossed(multipliers, white.rows, context)).norm() +
                        loss.pull_error + 2 * white.defect * multipliers.norm();
  const double upper = (row_norms(multipliers).maxCoeff() + missed / white.least_gain()) *
                       (1 + rounding(loss.pull.size()));
  if (!std::isfinite(upper)) return {};
  return {upper,
          upper < 1 - kVerdictMargin ? 2 * loss.exact_loss / (1 - upper) * white.inverse_norm()
                                     : kUnbounded,
          {{loss.exact, multipliers}}};
}

/// Any steps may be taken for exact. Rounded logs and a solver's tolerance call for looser ones.
KktConstant sum_of_norms_kkt(const Tall& z, const Residuals& residuals, Job& job) {
  const Vector misfit = residuals.misfit();
  KktConstant best;
  Index tried = z.cols() - 1;
  for (const double looseness : {1.0, 1e2, 1e4}) {
    std::vector<Index> exact = rows_where(misfit.array() <= looseness * kExactMisfit);
    if (std::ssize(exact) <= tried) continue;
    tried = std::ssize(exact);
    const KinkedLoss loss = kinked_loss(z, residuals, std::move(exact), job.context);
    if (!loss.white.full_rank()) continue;
    KktConstant found = check_multipliers(loss, find_multipliers(loss, job), job.context);
    if (found.upper < best.upper) best = std::move(found);
    if (best.distance < kUnbounded) break;
  }
  return best;
}

}  // namespace

KktConstant bound_kkt(const Tall& z, const Residuals& residuals, Loss loss, Job& job) {
  if (!residuals.in_range()) return {};
  if (loss == Loss::kSumOfNorms) return sum_of_norms_kkt(z, residuals, job);
  KktConstant all{.upper = 0, .distance = 0};
  for (Index state = 0; state < residuals.values.cols(); ++state) {
    KktConstant one = sum_of_norms_kkt(z, residuals.channel(state), job);
    if (one.evidence.empty()) return {};
    all.upper = std::max(all.upper, one.upper);
    all.distance = std::hypot(all.distance, one.distance) * (1 + rounding(0));
    all.evidence.push_back(std::move(one.evidence.front()));
  }
  return all;
}

KktConstant kkt_constant(MatrixView z, MatrixView y, const Matrix& coef, Loss loss,
                         const BoundOptions& options) {
  Job job(options);
  require(y.rows == z.rows, "y has {} rows, but z has {}", y.rows, z.rows);
  require(coef.rows() == y.cols && coef.cols() == z.cols, "coef is {} by {}, but must be {} by {}",
          coef.rows(), coef.cols(), y.cols, z.cols);
  require(coef.allFinite(), "coef has a value that is not finite");
  const Tall rows = to_tall(z, "z");
  return bound_kkt(rows, residuals_of(rows, to_tall(y, "y"), coef, job.context), loss, job);
}

}  // namespace robsid
