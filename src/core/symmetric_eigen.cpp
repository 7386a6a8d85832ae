#include <Eigen/Eigenvalues>

#include "core/linalg.hpp"

namespace robsid {

SymmetricEigen symmetric_eigen(const Matrix& matrix) {
  if (matrix.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

}  // namespace robsid
