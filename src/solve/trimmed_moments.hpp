#pragma once

#include "kernels/view.hpp"

namespace robsid {

/// The sums for least squares on the steps whose residual at some point is within a limit.
struct TrimmedMoments : TrimmedSums {
  Matrix cross{};           ///< The sum of r z' over those steps.
  Matrix gram{};            ///< The sum of z z' over them; left empty if the limit is infinite.
  Vector target_squares{};  ///< Each target's sum of r^2, if the limit is infinite.
};

TrimmedMoments measure_trimmed(const View& view, const Matrix& coef, double limit,
                               Context& context);

}  // namespace robsid
