#include "solve/newton_system.hpp"

#include "kernels/quick_product.hpp"

namespace robsid {

NewtonStep solve_by_passes(Search& search, SmoothedPoint point, const Matrix& pull,
                           const Matrix& wanted, const Matrix& preconditioner,
                           const Effort& effort) {
  NewtonStep result{Matrix::Zero(pull.rows(), pull.cols())};
  Matrix residual = wanted;
  Matrix direction = quick_times(residual, preconditioner);
  double size = inner(residual, direction);
  const double goal = size * effort.reduction * effort.reduction;
  for (int pass = 0; pass < effort.most_passes && !result.accurate && !search.solved(); ++pass) {
    // A pass at a step gives pull - Hessian * step.
    point.step = result.step + direction;
    const SmoothedSums trial = search.evaluate(point);
    // Far outside the unit ball the quadratic model means nothing, so refining it is no use.
    constexpr double kTrustedPeak = 8;
    if (pass > 0 && trial.peak > kTrustedPeak) {
      result.accurate = true;
      break;
    }
    const Matrix image = (pull - trial.pull) - (wanted - residual);
    const double curvature = inner(direction, image);
    if (!(curvature > 0)) {
      result.step = point.step;
      break;
    }
    result.step += (size / curvature) * direction;
    residual -= (size / curvature) * image;
    const Matrix preconditioned = quick_times(residual, preconditioner);
    const double previous = std::exchange(size, inner(residual, preconditioned));
    direction = preconditioned + (size / previous) * direction;
    result.accurate = size <= goal;
  }
  return result;
}

}  // namespace robsid
