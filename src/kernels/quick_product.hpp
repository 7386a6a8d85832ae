#pragma once

#include <algorithm>

#include "core/linalg.hpp"
#include "kernels/kernels.hpp"

namespace robsid {

/// times(a, b) for inner loops: on a short log these products cost as much as the passes.
inline Matrix quick_times(const Matrix& a, const Matrix& b) {
  constexpr Index kMostValues = 200'000;
  if (std::min(a.rows(), b.cols()) < kLeastSmallSide || b.size() > kMostValues) return times(a, b);
  Matrix product(a.rows(), b.cols());
  kernels().small_product(product.data(), a.data(), b.data(), a.rows(), a.cols(), b.cols());
  return product;
}

inline Matrix quick_times_transposed(const Matrix& a, const Matrix& b) {
  return quick_times(a, b.transpose());
}

}  // namespace robsid
