#pragma once

#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// A matrix that is applied to one vector after another, as in a stream. It skips the zeros at the
/// ends of the rows, so a lower-triangular one costs half.
class VectorMap {
 public:
  explicit VectorMap(const Matrix& matrix);

  /// matrix in. It stays valid until the next call.
  Eigen::Map<const Vector> operator()(const double* in);

 private:
  Index rows_;
  std::vector<Index> depths_;    // the columns that each group of rows uses
  std::vector<double> factors_;  // those columns, group after group
  std::vector<double> out_;
};

}  // namespace robsid
