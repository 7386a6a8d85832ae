#pragma once

#include "robsid/types.hpp"

namespace robsid {

/// Multiplies one matrix by vector after vector, for recursions that cannot be batched. The terms
/// are added in order, so the result has the same bits on any platform.
class OrderedProduct {
 public:
  explicit OrderedProduct(const Matrix& matrix)
      : transposed_(Matrix::Zero(matrix.cols(), (matrix.rows() + kBlock - 1) / kBlock * kBlock)),
        product_(transposed_.cols()),
        rows_(matrix.rows()) {
    transposed_.leftCols(rows_) = matrix.transpose();
  }

  /// The product with as many leading entries of `vector` as the matrix has columns. It lasts
  /// until the next call.
  auto operator()(const Vector& vector) {
    for (Index first = 0; first < transposed_.cols(); first += kBlock) {
      Eigen::Matrix<double, 1, kBlock> sum = Eigen::Matrix<double, 1, kBlock>::Zero();
      for (Index term = 0; term < transposed_.rows(); ++term) {
        sum += vector[term] * transposed_.block<1, kBlock>(term, first);
      }
      product_.segment<kBlock>(first) = sum.transpose();
    }
    return product_.head(rows_);
  }

 private:
  static constexpr int kBlock = 6;

  Matrix transposed_;
  Vector product_;
  Index rows_;
};

}  // namespace robsid
