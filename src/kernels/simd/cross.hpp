#pragma once

// Sums over time of the products of two panels' lines.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

/// Thin tiles split time into interleaved parts, to hide the latency of the additions.
template <int kRows, int kCols>
inline void cross_tile(double* sums, Size stride, const double* a, const double* b, Size width) {
  constexpr int kParts = kRows * kCols <= 4 ? 2 : 1;
  Lanes tile[kParts][kRows][kCols] = {};
  for (Size t = 0; t < width; t += kParts * kLanes) {
#pragma GCC unroll 2
    for (int part = 0; part < kParts; ++part) {
#pragma GCC unroll 4
      for (int j = 0; j < kCols; ++j) {
        const Lanes right = load(b + j * kBlock + t + part * kLanes);
#pragma GCC unroll 3
        for (int i = 0; i < kRows; ++i) {
          tile[part][i][j] += load(a + i * kBlock + t + part * kLanes) * right;
        }
      }
    }
  }
#pragma GCC unroll 3
  for (int i = 0; i < kRows; ++i) {
    Lanes row[kCols];
#pragma GCC unroll 4
    for (int j = 0; j < kCols; ++j) {
      row[j] = kParts == 2 ? tile[0][i][j] + tile[kParts - 1][i][j] : tile[0][i][j];
    }
    if constexpr (kCols == 4) {
      add_four_totals(sums + i * stride, row);
    } else {
#pragma GCC unroll 3
      for (int j = 0; j < kCols; ++j) sums[i * stride + j] += total(row[j]);
    }
  }
}

template <int kRows>
inline void cross_strip(double* sums, Size stride, const double* a, const double* b, Size cols,
                        Size width) {
  Size j = 0;
  for (; j + 4 <= cols; j += 4) cross_tile<kRows, 4>(sums + j, stride, a, b + j * kBlock, width);
  if (cols - j == 3) cross_tile<kRows, 3>(sums + j, stride, a, b + j * kBlock, width);
  if (cols - j == 2) cross_tile<kRows, 2>(sums + j, stride, a, b + j * kBlock, width);
  if (cols - j == 1) cross_tile<kRows, 1>(sums + j, stride, a, b + j * kBlock, width);
}

inline void run_cross(double* sums, const double* a, Size a_lines, const double* b, Size b_lines,
                      Size width, bool lower) {
  // This many lines of b stay in the second-level cache while a goes by.
  constexpr Size kCachedLines = 192;
  for (Size j = 0; j < b_lines; j += kCachedLines) {
    const Size last = j + kCachedLines < b_lines ? j + kCachedLines : b_lines;
    for (Size i = lower ? j : 0; i < a_lines;) {
      const Size left = a_lines - i;
      const Size rows = left == 4 ? 2 : (left < 3 ? left : 3);
      const Size cols = (lower && i + rows < last ? i + rows : last) - j;
      double* corner = sums + i * b_lines + j;
      if (rows == 3) cross_strip<3>(corner, b_lines, a + i * kBlock, b + j * kBlock, cols, width);
      if (rows == 2) cross_strip<2>(corner, b_lines, a + i * kBlock, b + j * kBlock, cols, width);
      if (rows == 1) cross_strip<1>(corner, b_lines, a + i * kBlock, b + j * kBlock, cols, width);
      i += rows;
    }
  }
}

inline void cross(double* sums, const double* a, Size a_lines, const double* b, Size b_lines,
                  Size width) {
  run_cross(sums, a, a_lines, b, b_lines, width, false);
}

inline void gram(double* sums, const double* a, const double* b, Size lines, Size width) {
  run_cross(sums, a, lines, b, lines, width, true);
}

}  // namespace robsid::ROBSID_ISA
