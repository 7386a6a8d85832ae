#include <Eigen/Eigenvalues>
#include <cmath>
#include <stdexcept>

#include "core/linalg.hpp"

namespace robsid {
namespace {

/// Rescales the coordinates until each row is about as large as its column. The eigenvalues stay,
/// and no longer suffer from states in very different units.
void balance_rows_and_columns(Eigen::MatrixXd& matrix) {
  for (int sweep = 0; sweep < 10; ++sweep) {
    for (Index index = 0; index < matrix.rows(); ++index) {
      const double ratio = matrix.row(index).lpNorm<1>() / matrix.col(index).lpNorm<1>();
      if (!std::isnormal(ratio)) continue;
      const double factor = std::ldexp(1.0, std::ilogb(ratio) / 2);
      matrix.row(index) /= factor;
      matrix.col(index) *= factor;
    }
  }
}

}  // namespace

std::vector<std::complex<double>> eigenvalues(const Matrix& matrix) {
  Eigen::MatrixXd balanced = matrix;
  balance_rows_and_columns(balanced);
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(balanced, false);
  if (solver.info() != Eigen::Success) throw std::runtime_error("the eigenvalues did not converge");
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

std::optional<Eigensystem> eigensystem(const Matrix& matrix) {
  if (!matrix.allFinite()) return std::nullopt;
  const Eigen::EigenSolver<Eigen::MatrixXd> solver{Eigen::MatrixXd(matrix)};
  if (solver.info() != Eigen::Success) return std::nullopt;
  return Eigensystem{solver.eigenvalues(), solver.eigenvectors()};
}

}  // namespace robsid
