#include "certify/check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "robsid/null_space.hpp"

namespace robsid {
namespace {

/// Raises a computed bound past the rounding of `terms` terms. An overflow gives no bound.
double raised(double bound, Index terms) {
  return std::isfinite(bound) ? bound * (1 + rounding(terms)) + kNoUnderflow : kUnbounded;
}

struct AbsoluteSum {
  double value = 0;
  double error = 0;
};

AbsoluteSum absolute_sum(const Tall& z, const Vector& h, Context& context) {
  const double value = mapped(z, h.transpose(), context).cwiseAbs().sum();
  const double terms = z.cwiseAbs().colwise().sum().dot(h.cwiseAbs());
  return {value, rounding(z.cols()) * terms + rounding(z.rows()) * value};
}

}  // namespace

double witness_ratio(const Tall& clean, const Tall& attacked, const Vector& h, Context& context) {
  const AbsoluteSum above = absolute_sum(attacked, h, context);
  const AbsoluteSum below = absolute_sum(clean, h, context);
  if (below.value + below.error == 0) return h.isZero(0) ? 0 : kUnbounded;
  const double ratio = (above.value - above.error) / (below.value + below.error);
  return ratio > 0 ? ratio : 0;
}

double combination_bound(const Whitened& white, const Image& targets, const Tall& gamma,
                         Context& context) {
  if (!gamma.allFinite()) return kUnbounded;
  const Tall missed = targets.rows - crossed(gamma, white.rows, context);
  const double slack = row_norms(missed).sum() + targets.error.sum() +
                       2 * white.defect * gamma.colwise().norm().sum();
  const double peak = gamma.cwiseAbs().rowwise().sum().maxCoeff();
  return raised(peak + slack / white.least_gain(), gamma.cols() + missed.cols());
}

Vector listed_identity(Index size) {
  Vector listed = Vector::Zero(size * (size + 1) / 2);
  for (Index i = 0; i < size; ++i) listed[i * (i + 3) / 2] = 1;
  return listed;
}

FourthMoment::FourthMoment(Whitened rows, Vector row_factors, bool with_matrix, Context& context)
    : white(std::move(rows)), factors(std::move(row_factors)), norms(row_norms(white.rows)) {
  if (with_matrix && white.full_rank()) matrix = outer_product_gram(white.rows, factors, context);
}

double FourthMoment::bound(std::optional<double> theta) const {
  const Index size = white.rows.cols();
  double moment = factors.cwiseProduct(norms.cwiseAbs2()).maxCoeff() * (1 + white.defect);
  if (theta) {
    // The listed product v of a unit vector has v'(e e' - I) v = 0, whatever theta is.
    const Matrix e = listed_identity(size);
    Matrix shifted = matrix - *theta * times_transposed(e, e);
    shifted.diagonal().array() += *theta;
    const double extent = matrix.trace() + std::abs(*theta) * static_cast<double>(size + 1);
    moment = std::min(moment, eigenvalue_bound(shifted, norms.size(), extent));
  }
  // From the computed rows to the orthonormal ones, by the triangle inequality of the 4-norm.
  const double root = std::pow(moment, 0.25) + white.defect * std::pow(factors.maxCoeff(), 0.25);
  return raised(std::pow(root, 4), size);
}

FourthMoment weighted_moment(const Tall& z, const Vector& omega, bool with_matrix,
                             Context& context) {
  const Vector factors = omega.cwiseInverse();
  return {whiten(z, factors.cwiseSqrt(), context), factors, with_matrix, context};
}

double spread_bound(const Whitened& white, const Image& targets, const Vector& weights,
                    Context& context) {
  const Matrix gram = weighted_gram(targets.rows, weights.cwiseInverse(), context);
  const double spread = weights.sum() * eigenvalue_bound(gram, weights.size(), gram.trace());
  return raised((std::sqrt(spread) + targets.error.sum()) / white.least_gain(), weights.size());
}

Vector moment_shares(const FourthMoment& moment, double bound) {
  return (moment.norms.array() + moment.white.defect) * (bound / moment.factors.array()).sqrt() *
         (1 + rounding(moment.white.rows.cols()));
}

Index count_below(Vector values, double limit) {
  if (values.hasNaN()) return 0;
  limit *= 1 - rounding(values.size());
  // A bisection that only partitions, and so takes linear time.
  Index count = 0;
  for (Index end = values.size(); count < end;) {
    const Index middle = (count + end) / 2;
    std::nth_element(values.data() + count, values.data() + middle, values.data() + end,
                     std::greater());
    if (const double sum = values.segment(count, middle + 1 - count).sum(); sum < limit) {
      limit -= sum;
      count = middle + 1;
    } else {
      end = middle;
    }
  }
  return count;
}

}  // namespace robsid
