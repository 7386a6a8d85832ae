#include "core/row_span.hpp"

namespace robsid {

RowSpan span_of_rows(const Matrix& matrix, const std::vector<Index>& rows,
                     const RoundingOfRow& rounding) {
  RowSpan span{Matrix(rows.size(), matrix.cols()), Matrix(rows.size(), matrix.rows()), {}};
  Index rank = 0;
  for (const Index row : rows) {
    auto direction = span.basis.row(rank);
    auto combination = span.combinations.row(rank);
    direction = matrix.row(row);
    combination.setUnit(row);
    for (Index turn = 0; turn < 2 * rank; ++turn) {
      const double overlap = direction.dot(span.basis.row(turn % rank));
      direction -= overlap * span.basis.row(turn % rank);
      combination -= overlap * span.combinations.row(turn % rank);
    }
    const double length = direction.norm();
    if (rank == matrix.cols() || length <= rounding(row, combination)) {
      span.dependent.push_back(row);
      continue;
    }
    direction /= length;
    combination /= length;
    ++rank;
  }
  span.basis.conservativeResize(rank, Eigen::NoChange);
  span.combinations.conservativeResize(rank, Eigen::NoChange);
  return span;
}

}  // namespace robsid
