#pragma once

#include "solve/smoothed_norms.hpp"

namespace robsid {

/// The Hessian of the smoothed norms for a log with fewer steps than coefficients. It is the
/// majorant less a term of rank one per step, so by Woodbury's identity a T by T system solves it.
class StepHessian {
 public:
  StepHessian(const View& view, Context& context);

  /// What factorise() costs, in gradient passes; infinite if the steps are too many.
  static double cost(const Shape& shape);

  /// False if the point is not finite.
  bool factorise(const SmoothedPoint& point);
  /// The n by p step that solves Hessian * step = wanted.
  [[nodiscard]] Matrix solve(const Matrix& wanted) const;

 private:
  Matrix z_;  // This and the next three have a row per step.
  Matrix y_;
  Matrix g_;
  Matrix axes_;      // the weighted regressors, whitened
  Matrix whitener_;  // of the majorant
  Matrix factor_;
};

/// Whether this form is far cheaper than the Hessian of the coefficients.
bool suits_step_hessian(const Shape& shape);

}  // namespace robsid
