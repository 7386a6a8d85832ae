#pragma once

#include <vector>

#include "kernels/source.hpp"
#include "robsid/regress.hpp"

namespace robsid {

/// Centres the columns if there is an intercept, and brings each to a size near 1 by a power of
/// two, which is exact. With `shared_target_scale` the targets keep their proportions.
Frame standard_frame(const Source& source, bool shared_target_scale, Context& context);

/// The coefficients that `coef`, given in `frame`, has on all the source's regressors once they
/// are centred and scaled.
Matrix standard_coefficients(const Source& source, const Frame& frame, const Matrix& coef);

/// The coefficients that `coef`, given in `frame`, has in the source's own units.
Matrix original_coefficients(const Source& source, const Frame& frame, const Matrix& coef);

/// A frame whose regressors are independent enough for a Gram matrix to resolve them.
struct Conditioning {
  Frame frame{};
  Matrix whitener{};  ///< The inverse Cholesky factor of their Gram matrix.
  double inflation =
      1;  ///< The sum of their variance inflation factors, a squared condition number.
  Matrix least_squares{};  ///< The coefficients from the normal equations, unrefined.
  Vector absolute_sums{};  ///< Of each scaled column before centring, regressors first; a bound.
  std::vector<Redundancy> redundant{};
};

/// Refines `standard`, a frame with centre and scale alone. It drops each regressor that the
/// intercept and the other regressors explain to rounding error, and whitens the others if
/// they are nearly dependent. Costs one pass, or up to a few in those cases.
Conditioning condition(const Source& source, Frame standard, Context& context);

}  // namespace robsid
