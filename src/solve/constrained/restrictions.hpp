#pragma once

#include <variant>

#include "kernels/source.hpp"
#include "robsid/regress.hpp"

namespace robsid {

/// Constraints on a regression, in the units of its source. Empty members restrict nothing.
struct Restrictions {
  Matrix known{};     ///< n by p, NaN where a coefficient is free.
  Vector max_norm{};  ///< Of each step's residual; may be zero or infinite.
  Vector lower{};     ///< Of each target's residuals; may be infinite.
  Vector upper{};
  Matrix unreachable{};  ///< Orthonormal rows: |unreachable r| <= noise_bound at every step.
  double noise_bound = 0;
};

/// Farkas's proof that restrictions cannot be met: the sum of <multipliers_t, r_t> does not depend
/// on the free coefficients, and exceeds what the restrictions allow by `margin`.
struct Conflict {
  Matrix multipliers{};  ///< T by n; the norms of its rows add up to 1.
  double margin = 0;
};

/// Minimises the loss under restrictions, which the result meets to 1e-9 of a typical residual or
/// to rounding error. It holds all steps in memory, and an iteration costs O(T (np)^2 + (np)^3).
/// The result has no dual.
std::variant<Regression, Conflict> minimise_restricted(const Source& source, Loss loss,
                                                       const Restrictions& restrictions,
                                                       const Stopping& stopping, Context& context);

/// Least squares with some coefficients known.
Regression least_squares_with_known(const Source& source, const Matrix& known, Context& context);

}  // namespace robsid
