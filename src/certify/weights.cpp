#include "certify/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"

namespace robsid {
namespace {

constexpr int kBalancingRounds = 20;
constexpr int kSpreadRounds = 20;

/// Alternates between the rows' lengths after whitening at the current scales, and the scales
/// that `scales_for` gives those lengths.
template <class Scales>
Vector balanced_scales(const Tall& z, Context& context, const Scales& scales_for) {
  Vector scales = Vector::Ones(z.rows());
  if (z.rows() == 0) return scales;
  // Enormous rows blur the others. They are scaled down after one stage, so a further one sees
  // more.
  for (int stage = 0; stage < 4; ++stage) {
    const Whitened white = whiten(z, scales, context);
    Vector change = Vector::Ones(z.rows());
    for (int round = 0; round < kBalancingRounds; ++round) {
      const auto factor = ridged_cholesky(weighted_gram(white.rows, change.cwiseAbs2(), context));
      if (!factor) break;
      const Vector lengths =
          mapped_norms(white.rows, invert_lower(*factor), context).cwiseQuotient(scales);
      if (!lengths.allFinite() || !(lengths.array() > 0).any()) break;
      const Vector before = std::exchange(change, scales_for(lengths).cwiseQuotient(scales));
      const Vector ratios = change.cwiseQuotient(before);
      if (ratios.maxCoeff() < 1.01 * ratios.minCoeff()) break;
    }
    scales = scales.cwiseProduct(change);
    if (white.full_rank() || change.maxCoeff() < 100 * change.minCoeff()) break;
  }
  return scales;
}

/// Keeps weights positive, where rows are zero.
Vector floored(const Vector& weights) {
  return weights.cwiseMax(std::max(1e-6 * weights.mean(), 1e-100));
}

}  // namespace

LewisRows lewis_rows(const Tall& z, Job& job) {
  const Vector scales = balanced_scales(z, job.context, [](const Vector& lengths) -> Vector {
    return floored(lengths).cwiseSqrt().cwiseInverse();
  });
  const Vector omega = scales.cwiseAbs2().cwiseInverse();
  LewisRows lewis{
      .evidence = {.weights = omega},
      .moment = weighted_moment(z, omega, job.affords_moment(z.rows(), z.cols()), job.context)};
  if (lewis.moment.white.full_rank()) {
    lewis.evidence.theta = best_theta(lewis.moment);
    lewis.bound = lewis.moment.bound(lewis.evidence.theta);
  }
  return lewis;
}

Vector levelling_scales(const Tall& z, double share, Context& context) {
  return balanced_scales(z, context, [share](const Vector& lengths) -> Vector {
    const Index zeros = (lengths.array() == 0).count();
    const auto shorter =
        static_cast<Index>(share * static_cast<double>(lengths.size() - zeros - 1));
    const double level = ranked_value(lengths, zeros + shorter);
    return level / lengths.array().max(level);
  });
}

std::optional<double> best_theta(const FourthMoment& moment) {
  if (moment.matrix.size() == 0 || !moment.matrix.allFinite()) return std::nullopt;
  const Index size = moment.matrix.rows();
  if (size == 1) return 0;
  // The top eigenvalue mu of matrix - theta e e' lies between the two largest of the matrix, where
  // 1 / theta = f(mu) = the sum of c_i^2 / (value_i - mu). Bisect for the least mu + theta.
  const SymmetricEigen eigen = symmetric_eigen(moment.matrix);
  const Vector squares =
      transposed_times(eigen.vectors, listed_identity(moment.white.rows.cols())).cwiseAbs2();
  double low = eigen.values[size - 2];
  double high = eigen.values[size - 1];
  double theta = 0;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    const Vector inverses = (eigen.values.array() - middle).inverse();
    const double f = squares.dot(inverses);
    if (f > 0 && squares.dot(inverses.cwiseAbs2()) <= f * f) {
      high = middle;
      theta = 1 / f;
    } else {
      low = middle;
    }
  }
  return theta;
}

Vector spread_weights(const Tall& targets, Context& context) {
  Matrix directions = Matrix::Identity(targets.cols(), targets.cols());
  Vector weights;
  for (int round = 0; round < kSpreadRounds; ++round) {
    weights = floored(mapped_norms(targets, directions.normalized(), context));
    directions =
        times(directions.normalized(), weighted_gram(targets, weights.cwiseInverse(), context));
  }
  return weights;
}

}  // namespace robsid
