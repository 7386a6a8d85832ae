#pragma once

#include <functional>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// The space that some rows of a matrix span.
struct RowSpan {
  Matrix basis;                  ///< Orthonormal rows.
  Matrix combinations;           ///< basis = combinations * matrix.
  std::vector<Index> dependent;  ///< The rows that added nothing to those before them.
};

/// How long a rounding error may be in `combination * matrix`, which is what `row` adds.
using RoundingOfRow = std::function<double(Index row, const Matrix& combination)>;

/// Gram-Schmidt on the given rows, in their order. Each is orthogonalised twice, so the basis is
/// orthonormal to rounding error.
RowSpan span_of_rows(const Matrix& matrix, const std::vector<Index>& rows,
                     const RoundingOfRow& rounding);

}  // namespace robsid
