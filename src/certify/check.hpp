#pragma once

// Every bound on the null space constant is a number from this file. These functions search for
// nothing and trust nothing: they take any proposed point, and allow for their own rounding. Each
// needs whitened rows of full rank, and gives infinity where a value overflows.

#include <optional>

#include "certify/whitened.hpp"

namespace robsid {

/// A lower bound on |attacked h|_1 / |clean h|_1. Infinite if h is not zero and clean h is.
double witness_ratio(const Tall& clean, const Tall& attacked, const Vector& h, Context& context);

/// Bounds |targets h|_1 / |z h|_1 over all h, where `white` whitens z unscaled and column i of
/// `gamma` is meant to rebuild target i from the rows of z.
double combination_bound(const Whitened& white, const Image& targets, const Tall& gamma,
                         Context& context);

/// The fourth moment of orthonormal rows q: the largest sum of factors[t] (h'q_t)^4 over unit h.
struct FourthMoment {
  Whitened white;
  Vector factors;
  Vector norms;   ///< |q_t|
  Matrix matrix;  ///< outer_product_gram() of the rows, or empty if that was not asked for.

  FourthMoment(Whitened rows, Vector row_factors, bool with_matrix, Context& context);

  /// Any `theta` is valid. Without one, only the longest row is used.
  [[nodiscard]] double bound(std::optional<double> theta) const;
};

/// The vector e that lists the identity matrix as outer_product_gram() lists a product.
Vector listed_identity(Index size);

/// Rows under any positive weights omega, whitened at the scale omega^-1/2. By Hoelder's
/// inequality, |z h|_1 is at least |h| / sqrt(moment) in these coordinates.
FourthMoment weighted_moment(const Tall& z, const Vector& omega, bool with_matrix,
                             Context& context);

/// Bounds |targets h|_1 over unit h by Cauchy-Schwarz, for any positive `weights`.
double spread_bound(const Whitened& white, const Image& targets, const Vector& weights,
                    Context& context);

/// Bounds each row's share, the largest |z_t h| / |z h|_1, given a weighted_moment() and its bound.
Vector moment_shares(const FourthMoment& moment, double bound);

/// The largest k such that the k largest `values` certainly add up to less than `limit`.
Index count_below(Vector values, double limit);

/// Any rows whose omega add up to less than this, over the moment's bound, have c < 1.
inline constexpr double kMomentLimit = 0.4641;  // below 2 sqrt(3) - 3

}  // namespace robsid
