#pragma once

// The sum of norms with each |r| replaced by omega = sqrt(|r|^2 + smoothing^2). Its gradient in r,
// g = r / omega, lies in the unit ball, so every point of it is a candidate for the dual.

#include <cstdint>

#include "kernels/view.hpp"

namespace robsid {

/// A point of the smoothed problem and, if not empty, a step from it. With a step, g is continued
/// to first order, to g - (I - g g') step z / omega: the dual point of Newton's method.
struct SmoothedPoint {
  Matrix coef{};
  double smoothing = 0;
  Matrix step{};
};

enum class Curvature : std::uint8_t {
  kNone,
  kMajorant,  ///< The sum of z z' / omega, which bounds the Hessian of every target at once.
  kHessian,   ///< The whole np by np Hessian.
};

struct SmoothedRequest {
  Curvature curvature = Curvature::kNone;
  bool drift = false;
  bool quantile = false;
};

struct SmoothedSums : NormSums {
  Matrix pull{};           ///< The sum of g z', the negative gradient. Zero makes g dual feasible.
  double peak = 1;         ///< A bound on every |g|.
  Matrix curvature{};      ///< As requested.
  Matrix drift{};          ///< The derivative of `pull` in the smoothing, if requested.
  double lower_third = 0;  ///< Roughly that quantile of |r|, if requested.
};

/// One pass. With a step, `aligned` is the sum of <g, r> for the continued g, and nothing else may
/// be requested.
SmoothedSums evaluate(const View& view, const SmoothedPoint& point, const SmoothedRequest& request,
                      Context& context);

/// Every step's g, T by n.
Matrix smoothed_dual(const View& view, const SmoothedPoint& point, Context& context);

}  // namespace robsid
