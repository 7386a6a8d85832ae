#pragma once

#include <limits>

#include "certify/tall.hpp"

namespace robsid {

/// Bounds the relative error of a sum or dot product of `terms` terms, and a few operations more.
inline double rounding(Index terms) {
  return static_cast<double>(terms + 16) * std::numeric_limits<double>::epsilon();
}

/// Added to a bound, this covers the terms whose squares underflow.
inline constexpr double kNoUnderflow = 1e-140;

/// Rows in coordinates that make them orthonormal: row t is scale[t] transform z_t.
struct Whitened {
  Tall rows;
  Matrix transform;
  /// In Frobenius norm, `rows` lies this near to the exact product and to that product's
  /// orthonormal polar factor. It also covers the rounding error of rows' g, per unit of |g|.
  double defect = 1;

  /// The rank test. Nothing may be concluded from rows that fail it.
  [[nodiscard]] bool full_rank() const { return defect < 1e-2; }
  /// The exact product has no smaller singular value.
  [[nodiscard]] double least_gain() const { return 1 - defect; }
  /// Bounds one over the least singular value of the scaled z.
  [[nodiscard]] double inverse_norm() const;
  /// Bounds each |h_j| over the h for which the scaled z h has norm 1.
  [[nodiscard]] Vector inverse_columns() const;
};

/// `scale` has an entry per row, or is empty for ones. Costs a few passes of O(T p^2).
Whitened whiten(const Tall& z, const Vector& scale, Context& context);

/// Further rows in the same coordinates.
struct Image {
  Tall rows;
  Vector error;  ///< Bounds the rounding error of each row, in norm.
};

Image image_of(const Tall& z, const Whitened& white, Context& context);

/// Bounds the largest eigenvalue of a symmetric matrix whose entries are sums of `terms` terms, of
/// which the sizes on the diagonal add up to at most `size`. Infinite if it is not finite.
double eigenvalue_bound(const Matrix& matrix, Index terms, double size);

}  // namespace robsid
