#pragma once

#include "kernels/source.hpp"

namespace robsid {

/// What least squares needs to know of a regression.
struct Moments {
  Matrix gram;           ///< The sum of z z'.
  Matrix cross;          ///< The sum of y z'.
  Vector absolute_sums;  ///< Of each column, regressors first.
};

Moments measure_moments(const Source& source, const Frame& frame, Context& context);

}  // namespace robsid
