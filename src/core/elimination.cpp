#include <cmath>

#include "core/linalg.hpp"

namespace robsid {

Matrix eliminate(Matrix left, Matrix right) {
  for (Index col = 0; col < left.rows(); ++col) {
    Index pivot = col;
    for (Index row = col + 1; row < left.rows(); ++row) {
      if (std::abs(left(row, col)) > std::abs(left(pivot, col))) pivot = row;
    }
    left.row(col).swap(left.row(pivot));
    right.row(col).swap(right.row(pivot));
    for (Index row = 0; row < left.rows(); ++row) {
      if (row == col) continue;
      const double factor = left(row, col) / left(col, col);
      left.row(row) -= factor * left.row(col);
      right.row(row) -= factor * right.row(col);
    }
  }
  for (Index row = 0; row < left.rows(); ++row) right.row(row) *= 1 / left(row, row);
  return right;
}

Matrix inverse(const Matrix& matrix) {
  return eliminate(matrix, Matrix::Identity(matrix.rows(), matrix.cols()));
}

}  // namespace robsid
