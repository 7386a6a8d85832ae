#include <Eigen/QR>
#include <algorithm>

#include "core/linalg.hpp"

namespace robsid {

PivotedQr pivoted_qr(const Matrix& matrix, Index q_columns) {
  const Index size = std::min(matrix.rows(), matrix.cols());
  if (size == 0) return {Matrix::Identity(matrix.rows(), q_columns), Matrix(0, matrix.cols()), {}};
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(matrix);
  Eigen::MatrixXd q = Eigen::MatrixXd::Identity(matrix.rows(), q_columns);
  if (q_columns > 0) q.applyOnTheLeft(qr.householderQ());
  const Eigen::MatrixXd upper = qr.matrixQR().topRows(size).triangularView<Eigen::Upper>();
  return {q, upper * qr.colsPermutation().transpose(), upper.diagonal().cwiseAbs()};
}

}  // namespace robsid
