#pragma once

namespace robsid {

/// The squared distance that a Gaussian vector of `size` channels exceeds with `chance`, measured
/// in a covariance that was estimated with `freedom` degrees of freedom. It is Paulson's cube-root
/// approximation, good to a few percent.
double hotelling_limit(double size, double freedom, double chance);

}  // namespace robsid
