#pragma once

// Products of matrices that fit into the cache, and so need no packing.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

/// A last tile that would not fit moves back, and computes some entries twice.
template <int kVectors>
inline void small_strip(double* out, const double* a, const double* b, Size rows, Size depth,
                        Size cols) {
  for (Size next_row = 0; next_row < rows; next_row += kLeastSmallSide) {
    const Size row = next_row + kLeastSmallSide <= rows ? next_row : rows - kLeastSmallSide;
    Lanes tile[kLeastSmallSide][kVectors] = {};
    for (Size k = 0; k < depth; ++k) {
#pragma GCC unroll 5
      for (Size i = 0; i < kLeastSmallSide; ++i) {
#pragma GCC unroll 2
        for (int v = 0; v < kVectors; ++v) {
          tile[i][v] += a[(row + i) * depth + k] * load(b + k * cols + v * kLanes);
        }
      }
    }
#pragma GCC unroll 5
    for (Size i = 0; i < kLeastSmallSide; ++i) {
#pragma GCC unroll 2
      for (int v = 0; v < kVectors; ++v) store(out + (row + i) * cols + v * kLanes, tile[i][v]);
    }
  }
}

inline void small_product(double* out, const double* a, const double* b, Size rows, Size depth,
                          Size cols) {
  Size next = 0;
  for (; next + 2 * kLanes <= cols; next += 2 * kLanes) {
    small_strip<2>(out + next, a, b + next, rows, depth, cols);
  }
  for (; next < cols; next += kLanes) {
    const Size col = next + kLanes <= cols ? next : cols - kLanes;
    small_strip<1>(out + col, a, b + col, rows, depth, cols);
  }
}

/// Even and odd terms add up apart, to hide the latency of the additions.
inline void vector_product(double* out, const double* factors, const double* in, Size ins) {
  constexpr int kVectors = kOutputGroup / kLanes;
  Lanes even[kVectors] = {};
  Lanes odd[kVectors] = {};
  const auto add = [&](Lanes* sums, Size k) {
#pragma GCC unroll 6
    for (int v = 0; v < kVectors; ++v) {
      sums[v] += in[k] * load(factors + k * kOutputGroup + v * kLanes);
    }
  };
  Size k = 0;
  for (; k + 1 < ins; k += 2) {
    add(even, k);
    add(odd, k + 1);
  }
  if (k < ins) add(even, k);
#pragma GCC unroll 6
  for (int v = 0; v < kVectors; ++v) store(out + v * kLanes, even[v] + odd[v]);
}

}  // namespace robsid::ROBSID_ISA
