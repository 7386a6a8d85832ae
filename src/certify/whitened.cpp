#include "certify/whitened.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "robsid/null_space.hpp"

namespace robsid {
namespace {

// Each round gains the eight digits that a Gram matrix can resolve.
constexpr int kWhiteningRounds = 3;

/// A power of two that brings `size` near 1, so that squares neither overflow nor vanish.
double unit_factor(double size) {
  return size > 0 && std::isfinite(size) ? std::ldexp(1, std::min(1000, -std::ilogb(size))) : 1;
}

void scale_rows(Tall& rows, const Vector& scale) {
  if (scale.size() > 0) rows.array().colwise() *= scale.array();
}

/// Whitens rows whose Gram matrix is `gram`, as far as that can tell.
Matrix inverse_root(const Matrix& gram) {
  const SymmetricEigen eigen = symmetric_eigen(gram);
  const double least = 1e-16 * std::max(1.0, eigen.values.maxCoeff());
  return eigen.values.cwiseMax(least).cwiseSqrt().cwiseInverse().asDiagonal() *
         eigen.vectors.transpose();
}

Vector column_norms(const Matrix& matrix) {
  Vector norms(matrix.cols());
  for (Index col = 0; col < matrix.cols(); ++col) {
    const double unit = unit_factor(matrix.col(col).cwiseAbs().maxCoeff());
    norms[col] = (unit * matrix.col(col)).norm() / unit;
  }
  return norms;
}

}  // namespace

double eigenvalue_bound(const Matrix& matrix, Index terms, double size) {
  if (!matrix.allFinite()) return kUnbounded;
  return symmetric_eigen(matrix).values.maxCoeff() + rounding(terms + matrix.size()) * size;
}

double Whitened::inverse_norm() const {
  const double unit = unit_factor(transform.cwiseAbs().maxCoeff());
  const Matrix square = transposed_times(unit * transform, unit * transform);
  return std::sqrt(eigenvalue_bound(square, square.rows(), square.trace())) / unit / least_gain();
}

Vector Whitened::inverse_columns() const { return column_norms(transform) / least_gain(); }

Whitened whiten(const Tall& z, const Vector& scale, Context& context) {
  const Index size = z.cols();
  const Matrix identity = Matrix::Identity(size, size);
  Whitened white{.rows = new_tall(z.rows(), size), .transform = identity};
  if (z.rows() == 0) return white;
  white.rows = z;
  scale_rows(white.rows, scale);
  for (Index col = 0; col < size; ++col) {
    white.transform(col, col) = unit_factor(white.rows.col(col).cwiseAbs().maxCoeff());
    white.rows.col(col) *= white.transform(col, col);
  }
  Matrix gram = weighted_gram(white.rows, {}, context);
  const Vector sizes = gram.diagonal().cwiseSqrt().cwiseQuotient(white.transform.diagonal());
  for (int round = 0; round < kWhiteningRounds && gram.allFinite(); ++round) {
    white.transform = times(inverse_root(gram), white.transform);
    white.rows = Tall();
    white.rows = mapped(z, white.transform, context);
    scale_rows(white.rows, scale);
    gram = weighted_gram(white.rows, {}, context);
    const double unavoidable = 2 * rounding(size) * sizes.dot(column_norms(white.transform)) +
                               rounding(z.rows()) * static_cast<double>(size);
    const double skew = (gram - identity).norm();
    white.defect = unavoidable + skew;
    if (skew <= std::max(unavoidable, 1e-11)) break;
  }
  return white;
}

Image image_of(const Tall& z, const Whitened& white, Context& context) {
  const Matrix reach = rounding(z.cols()) * column_norms(white.transform).transpose();
  return {mapped(z, white.transform, context), mapped_sizes(z, reach, context)};
}

}  // namespace robsid
