#pragma once

#include <algorithm>
#include <optional>

#include "kernels/pass.hpp"

namespace robsid {

/// Sums D_t (x) z_t z_t' over steps, for symmetric n by n matrices D_t: the Hessian, in the
/// row-major coefficients, of a loss whose Hessian in the residual is D_t. Both factors are
/// symmetric, so a quarter of the entries are computed.
class HessianSum {
 public:
  explicit HessianSum(const Shape& shape);

  /// How many sums it needs.
  static Index size(const Shape& shape);
  /// The np by np matrix that the sums stand for.
  static Matrix matrix(const double* sums, const Shape& shape);

  /// The line that takes entry (i, j) of the block's D_t, for j <= i.
  double* entry(Index i, Index j) { return entries_.line(triangle(i) + j); }
  /// Sets all entries to zero.
  void clear() { std::fill_n(entries_.data(), triangle(shape_.targets) * kBlock, 0.0); }
  /// Adds the block, once all its entries are written.
  void add(double* sums, const Block& block);

 private:
  static constexpr Index triangle(Index size) { return size * (size + 1) / 2; }

  Shape shape_;
  Panel entries_;
  Panel products_;
};

/// The side of the largest matrix that is formed by choice.
inline constexpr Index kMostUnknowns = 1200;

/// The work of a gradient pass and of a Cholesky factorisation, in multiply-adds of the kernels.
double pass_work(const Shape& shape);
double factorising_work(double unknowns);
/// What summing and factorising the Hessian costs, in gradient passes.
double hessian_cost(const Shape& shape);
/// Whether the Hessian takes little enough memory to be formed by choice.
bool hessian_fits(const Shape& shape);

/// The Cholesky factor of a Hessian within `freedom`, whose orthonormal rows, if there is one, span
/// the allowed changes of the flattened coefficients.
std::optional<Matrix> factorise_within(const std::optional<Matrix>& freedom, const Matrix& hessian);
/// The allowed n by p step that solves Hessian * step = pull there.
Matrix solve_within(const std::optional<Matrix>& freedom, const Matrix& factor, const Matrix& pull);

}  // namespace robsid
