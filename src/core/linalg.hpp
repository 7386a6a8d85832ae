#pragma once

// Dense algebra on matrices that do not grow with the log. Eigen's products and decompositions
// are slow to compile, so each is instantiated once, behind these functions.

#include <complex>
#include <optional>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// a b
Matrix times(const Matrix& a, const Matrix& b);
/// a b'
Matrix times_transposed(const Matrix& a, const Matrix& b);
/// a' b
Matrix transposed_times(const Matrix& a, const Matrix& b);

/// The sum of the products of matching entries.
double inner(const Matrix& a, const Matrix& b);

/// The entries as one row, row after row, and back.
inline Matrix flattened(const Matrix& matrix) {
  return Eigen::Map<const Matrix>(matrix.data(), 1, matrix.size());
}
inline Matrix unflattened(const Matrix& flat, Index rows) {
  return Eigen::Map<const Matrix>(flat.data(), rows, flat.size() / rows);
}

/// The symmetric matrix whose lower triangle is that of the row-major `lower`.
Matrix symmetric_from_lower(const double* lower, Index size);

/// The lower-triangular L with L L' = matrix, of which only the lower triangle is read.
/// Empty if the matrix is not positive definite.
std::optional<Matrix> cholesky(Matrix matrix);

/// As cholesky(), but where rounding or a singular matrix defeats it, the diagonal is raised by
/// the least share (1e-14, 1e-12, ...) that does not. Empty only if the matrix is not finite.
std::optional<Matrix> ridged_cholesky(const Matrix& matrix);

/// The inverse of a symmetric matrix, through ridged_cholesky().
std::optional<Matrix> ridged_inverse(const Matrix& matrix);

/// Solves x L L' = b for each row of b.
Matrix cholesky_solve(const Matrix& factor, Matrix b);

/// The inverse of a lower-triangular matrix. For a Cholesky factor of z z', it whitens z.
Matrix invert_lower(const Matrix& lower);

/// The lower-triangular W with W matrix W' = I, through ridged_cholesky(). NaN if that fails.
Matrix whitener(const Matrix& matrix);

/// Solves left x = right by Gauss-Jordan elimination. Unlike Eigen's decompositions, which add in
/// an order that depends on the processor, it gives the same bits everywhere.
Matrix eliminate(Matrix left, Matrix right);
Matrix inverse(const Matrix& matrix);

/// The transition matrix of x[t+1] = [A1 .. Ak] (x[t] .. x[t-k+1]).
inline Matrix companion_matrix(const Matrix& a) {
  Matrix full = Matrix::Zero(a.cols(), a.cols());
  full.topRows(a.rows()) = a;
  full.bottomLeftCorner(a.cols() - a.rows(), a.cols() - a.rows()).setIdentity();
  return full;
}

/// Of any square matrix, in no particular order.
std::vector<std::complex<double>> eigenvalues(const Matrix& matrix);

/// matrix vectors = vectors diag(values). A complex value is followed by its conjugate.
struct Eigensystem {
  Eigen::VectorXcd values;
  Eigen::MatrixXcd vectors;
};

/// Empty if the iteration fails, as it does for a matrix that is not finite.
std::optional<Eigensystem> eigensystem(const Matrix& matrix);

/// matrix = q r, where q is orthogonal and r has as many rows as the matrix's shorter side. With
/// its columns reordered r is triangular, and no entry of a row exceeds that row's pivot.
struct PivotedQr {
  Matrix q;  ///< The first columns only, as many as were asked for.
  Matrix r;
  Vector pivots;  ///< Absolute and descending; they reveal the rank.
};

PivotedQr pivoted_qr(const Matrix& matrix, Index q_columns);

/// matrix = vectors diag(values) vectors', with the values ascending.
struct SymmetricEigen {
  Vector values;
  Matrix vectors;
};

SymmetricEigen symmetric_eigen(const Matrix& matrix);

}  // namespace robsid
