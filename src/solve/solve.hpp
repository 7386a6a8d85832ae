#pragma once

#include "kernels/source.hpp"
#include "robsid/regress.hpp"

namespace robsid {

/// Minimises the loss over the steps of `source`, which must outlive any use of the result's dual.
Regression minimise(const Source& source, Loss loss, const Stopping& stopping, Context& context);

/// Least squares by refined normal equations. The objective is the sum of squares; no dual.
Regression least_squares(const Source& source, Context& context);

}  // namespace robsid
