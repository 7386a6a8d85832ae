#include "core/transpose.hpp"

namespace robsid {

void copy_to_columns(const MatrixView& from, Range rows, double* to, Index stride) {
  // Eight rows at a time fill whole cache lines of each column.
  constexpr Index kLine = 8;
  const Index row_stride = from.row_stride;
  Index row = rows.begin;
  for (; row + kLine <= rows.end; row += kLine) {
    for (Index col = 0; col < from.cols; ++col) {
      const double* __restrict source = from.data + row * row_stride + col * from.col_stride;
      double* __restrict target = to + col * stride + (row - rows.begin);
      for (Index k = 0; k < kLine; ++k) target[k] = source[k * row_stride];
    }
  }
  for (; row < rows.end; ++row) {
    for (Index col = 0; col < from.cols; ++col) {
      to[col * stride + (row - rows.begin)] = from(row, col);
    }
  }
}

}  // namespace robsid
