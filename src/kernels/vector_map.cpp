#include "kernels/vector_map.hpp"

#include <algorithm>

#include "kernels/kernels.hpp"

namespace robsid {

VectorMap::VectorMap(const Matrix& matrix) : rows_(matrix.rows()) {
  for (Index first = 0; first < rows_; first += kOutputGroup) {
    const auto group = matrix.middleRows(first, std::min(kOutputGroup, rows_ - first));
    Index depth = matrix.cols();
    while (depth > 0 && group.col(depth - 1).isZero(0)) --depth;
    depths_.push_back(depth);
    for (Index col = 0; col < depth; ++col) {
      for (Index row = 0; row < kOutputGroup; ++row) {
        factors_.push_back(row < group.rows() ? group(row, col) : 0);
      }
    }
  }
  out_.resize(depths_.size() * kOutputGroup);
}

Eigen::Map<const Vector> VectorMap::operator()(const double* in) {
  static const auto product = kernels().vector_product;
  const double* factors = factors_.data();
  double* out = out_.data();
  for (const Index depth : depths_) {
    product(out, factors, in, depth);
    factors += depth * kOutputGroup;
    out += kOutputGroup;
  }
  return {out_.data(), rows_};
}

}  // namespace robsid
