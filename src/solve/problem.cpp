#include "solve/problem.hpp"

#include <cmath>
#include <utility>

#include "kernels/quick_product.hpp"

namespace robsid {

Problem::Problem(const Source& source, Conditioning conditioning, Context& context)
    : source_(&source),
      conditioning_(std::move(conditioning)),
      transposed_whitener_(conditioning_.whitener.transpose()),
      view_(source, conditioning_.frame, context) {}

Problem Problem::for_target(Index target, Context& context) const {
  Conditioning single = conditioning_;
  single.frame.target = target;
  single.least_squares = conditioning_.least_squares.row(target);
  return {*source_, std::move(single), context};
}

Problem Problem::whitened(Matrix& coef, Context& context) const {
  Conditioning white = conditioning_;
  const Matrix& whitener = conditioning_.whitener;
  const PivotedQr graded = pivoted_qr(
      white.frame.basis ? times(whitener, *white.frame.basis) : whitener, whitener.rows());
  const Matrix factor = times(invert_lower(whitener), graded.q);
  white.frame.basis = graded.r;
  white.whitener.setIdentity();
  white.inflation = static_cast<double>(whitener.rows());
  white.least_squares = times(white.least_squares, factor);
  coef = times(coef, factor);
  return {*source_, std::move(white), context};
}

Matrix Problem::least_squares_step(const Matrix& cross) const {
  return quick_times(quick_times(cross, transposed_whitener_), conditioning_.whitener);
}

double Problem::projected_norm(const Matrix& cross) const {
  return quick_times(cross, transposed_whitener_).norm();
}

double Problem::rounding(const Matrix& coef) const {
  constexpr double kShareOfTerms = 1e-14;
  const Vector& sums = conditioning_.absolute_sums;
  const Matrix standard = standard_coefficients(*source_, view_.frame(), coef);
  const Index p = standard.cols();
  double squares = 0;
  for (Index row = 0; row < standard.rows(); ++row) {
    const double terms = sums[p + view_.frame().target.value_or(row)] +
                         standard.row(row).cwiseAbs().dot(sums.head(p));
    squares += terms * terms;
  }
  return kShareOfTerms * std::sqrt(squares);
}

Matrix Problem::original(const Matrix& coef) const {
  return original_coefficients(*source_, view_.frame(), coef);
}

double Problem::target_scale(Index target) const {
  return view_.frame().scale[source_->shape().regressors + view_.frame().target.value_or(target)];
}

}  // namespace robsid
