#pragma once

// Products of matrices so small that packing them, as Eigen does, would take most of the time.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

/// A last tile that would not fit moves back, and computes some entries twice.
inline void small_product(double* out, const double* a, const double* b, Size rows, Size depth,
                          Size cols) {
  for (Size next_row = 0; next_row < rows; next_row += kLeastSmallSide) {
    const Size row = next_row + kLeastSmallSide <= rows ? next_row : rows - kLeastSmallSide;
    for (Size next_col = 0; next_col < cols; next_col += kLanes) {
      const Size col = next_col + kLanes <= cols ? next_col : cols - kLanes;
      Lanes tile[kLeastSmallSide] = {};
      for (Size k = 0; k < depth; ++k) {
        const Lanes right = load(b + k * cols + col);
#pragma GCC unroll 5
        for (Size i = 0; i < kLeastSmallSide; ++i) tile[i] += a[(row + i) * depth + k] * right;
      }
#pragma GCC unroll 5
      for (Size i = 0; i < kLeastSmallSide; ++i) store(out + (row + i) * cols + col, tile[i]);
    }
  }
}

}  // namespace robsid::ROBSID_ISA
