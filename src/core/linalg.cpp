#include "core/linalg.hpp"

#include <Eigen/Cholesky>
#include <cmath>

namespace robsid {
namespace {

// Below this size, plain loops beat Eigen's blocked routines, which pack their operands first.
constexpr Index kSmallMatrix = 48;

double dot_product(const double* a, const double* b, Index size) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index k = 0; k < size; ++k) sum += a[k] * b[k];
  return sum;
}

void subtract_multiple(double* __restrict from, const double* __restrict row, double factor,
                       Index size) {
#pragma omp simd
  for (Index k = 0; k < size; ++k) from[k] -= factor * row[k];
}

bool small_cholesky(Matrix& matrix) {
  for (Index j = 0; j < matrix.rows(); ++j) {
    const double* row = &matrix(j, 0);
    const double pivot = matrix(j, j) - dot_product(row, row, j);
    if (!(pivot > 0)) return false;
    matrix(j, j) = std::sqrt(pivot);
    const double inverse = 1 / matrix(j, j);
    for (Index i = j + 1; i < matrix.rows(); ++i) {
      matrix(i, j) = (matrix(i, j) - dot_product(&matrix(i, 0), row, j)) * inverse;
    }
  }
  return true;
}

}  // namespace

Matrix times(const Matrix& a, const Matrix& b) { return a * b; }
Matrix times_transposed(const Matrix& a, const Matrix& b) { return times(a, b.transpose()); }
Matrix transposed_times(const Matrix& a, const Matrix& b) { return times(a.transpose(), b); }

double inner(const Matrix& a, const Matrix& b) {
  return Eigen::Map<const Eigen::VectorXd>(a.data(), a.size())
      .dot(Eigen::Map<const Eigen::VectorXd>(b.data(), b.size()));
}

Matrix symmetric_from_lower(const double* lower, Index size) {
  Matrix full(size, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j <= i; ++j) full(i, j) = full(j, i) = lower[i * size + j];
  }
  return full;
}

std::optional<Matrix> cholesky(Matrix matrix) {
  const bool definite = matrix.rows() <= kSmallMatrix
                            ? small_cholesky(matrix)
                            : Eigen::LLT<Eigen::Ref<Matrix>>(matrix).info() == Eigen::Success;
  if (!definite || !std::isfinite(matrix.trace())) return std::nullopt;
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  return matrix;
}

std::optional<Matrix> ridged_cholesky(const Matrix& matrix) {
  std::optional<Matrix> factor = cholesky(matrix);
  for (int power = -14; !factor && power <= 4; power += 2) {
    const double largest = matrix.diagonal().maxCoeff();
    Matrix raised = matrix;
    // The second term serves directions that have no weight at all.
    raised.diagonal().array() += std::pow(10.0, power) * (matrix.diagonal().array().abs() +
                                                          (largest > 0 ? 1e-8 * largest : 1));
    factor = cholesky(std::move(raised));
  }
  return factor;
}

std::optional<Matrix> ridged_inverse(const Matrix& matrix) {
  const std::optional<Matrix> factor = ridged_cholesky(matrix);
  if (!factor) return std::nullopt;
  const Matrix root = invert_lower(*factor);
  return transposed_times(root, root);
}

Matrix cholesky_solve(const Matrix& factor, Matrix b) {
  const Index size = factor.rows();
  for (Index row = 0; row < b.rows() && size > 0; ++row) {
    double* x = &b(row, 0);
    for (Index i = 0; i < size; ++i)
      x[i] = (x[i] - dot_product(&factor(i, 0), x, i)) / factor(i, i);
    for (Index i = size - 1; i >= 0; --i) {
      x[i] /= factor(i, i);
      subtract_multiple(x, &factor(i, 0), x[i], i);
    }
  }
  return b;
}

Matrix invert_lower(const Matrix& lower) {
  Matrix inverse = Matrix::Identity(lower.rows(), lower.rows());
  if (lower.rows() > kSmallMatrix) {
    lower.triangularView<Eigen::Lower>().solveInPlace(inverse);
    return inverse;
  }
  for (Index i = 0; i < lower.rows(); ++i) {
    for (Index k = 0; k < i; ++k)
      subtract_multiple(&inverse(i, 0), &inverse(k, 0), lower(i, k), k + 1);
    inverse.row(i).head(i + 1) *= 1 / lower(i, i);
  }
  return inverse;
}

Matrix whitener(const Matrix& matrix) {
  const std::optional<Matrix> factor = ridged_cholesky(matrix);
  return factor ? invert_lower(*factor) : Matrix::Constant(matrix.rows(), matrix.cols(), NAN);
}

}  // namespace robsid
