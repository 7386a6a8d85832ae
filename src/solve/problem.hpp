#pragma once

#include "kernels/view.hpp"
#include "solve/conditioning.hpp"

namespace robsid {

/// A regression in well-conditioned coordinates, which is all that the solvers see.
/// The source must outlive it.
class Problem {
 public:
  Problem(const Source& source, Conditioning conditioning, Context& context);

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] const Shape& shape() const { return view_.shape(); }
  [[nodiscard]] const Conditioning& conditioning() const { return conditioning_; }

  /// The regression of one target alone.
  Problem for_target(Index target, Context& context) const;
  /// The same regression on orthonormal regressors; `coef` is carried over to them.
  Problem whitened(Matrix& coef, Context& context) const;

  /// The least-squares step for residuals whose sum of r z' is `cross`.
  [[nodiscard]] Matrix least_squares_step(const Matrix& cross) const;
  /// The norm of the part of a T by n matrix g that lies in the regressors' span, from g' z.
  [[nodiscard]] double projected_norm(const Matrix& cross) const;
  /// A generous estimate of the sum of the residuals' rounding errors at `coef`.
  [[nodiscard]] double rounding(const Matrix& coef) const;

  /// `coef` in the units of the source.
  [[nodiscard]] Matrix original(const Matrix& coef) const;
  /// What a residual of the given target is multiplied by in these coordinates.
  [[nodiscard]] double target_scale(Index target) const;

 private:
  const Source* source_;
  Conditioning conditioning_;
  Matrix transposed_whitener_;
  View view_;
};

}  // namespace robsid
