#include "solve/step_hessian.hpp"

#include <cmath>
#include <utility>

#include "kernels/quick_product.hpp"
#include "solve/hessian.hpp"

namespace robsid {

StepHessian::StepHessian(const View& view, Context& context) {
  const auto [steps, p, n] = view.shape();
  const Range all{0, steps};
  const StepTable table = view.select({&all, 1}, context);
  z_.resize(steps, p);
  y_.resize(steps, n);
  for (Index step = 0; step < steps; ++step) {
    for (Index j = 0; j < p; ++j) z_(step, j) = table.at(step, j);
    for (Index j = 0; j < n; ++j) y_(step, j) = table.at(step, p + j);
  }
}

double StepHessian::cost(const Shape& shape) {
  if (shape.steps > kMostUnknowns || shape.targets == 1) return INFINITY;
  const auto steps = static_cast<double>(shape.steps);
  const auto p = static_cast<double>(shape.regressors);
  const auto n = static_cast<double>(shape.targets);
  const double work = steps * (steps * (p + n) + p * (2 * p + n)) + factorising_work(steps) +
                      2 * factorising_work(p);
  return work / pass_work(shape);
}

bool StepHessian::factorise(const SmoothedPoint& point) {
  const Matrix residual = y_ - quick_times_transposed(z_, point.coef);
  const Vector weights =
      (residual.rowwise().squaredNorm().array() + point.smoothing * point.smoothing).rsqrt();
  g_ = weights.asDiagonal() * residual;
  const Matrix weighted = weights.cwiseSqrt().asDiagonal() * z_;
  whitener_ = whitener(quick_times(weighted.transpose(), weighted));
  axes_ = quick_times_transposed(weighted, whitener_);
  Matrix coupling =
      -quick_times_transposed(axes_, axes_).cwiseProduct(quick_times_transposed(g_, g_));
  coupling.diagonal().array() += 1;
  std::optional<Matrix> factor = ridged_cholesky(coupling);
  if (factor) factor_ = std::move(*factor);
  return factor.has_value();
}

Matrix StepHessian::solve(const Matrix& wanted) const {
  const Matrix plain = quick_times_transposed(wanted, whitener_);
  const Vector along = quick_times(g_, plain).cwiseProduct(axes_).rowwise().sum();
  const Vector shares = cholesky_solve(factor_, along.transpose()).transpose();
  return quick_times(plain + quick_times(g_.transpose() * shares.asDiagonal(), axes_), whitener_);
}

bool suits_step_hessian(const Shape& shape) {
  return 4 * StepHessian::cost(shape) < hessian_cost(shape);
}

}  // namespace robsid
