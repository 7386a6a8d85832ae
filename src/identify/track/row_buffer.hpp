#pragma once

#include <span>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The latest rows of a stream and its gaps. Rows keep their numbers from the stream's start.
class RowBuffer {
 public:
  RowBuffer(Index columns, Index first) : columns_(columns), first_(first) {}

  [[nodiscard]] Range rows() const { return {first_, first_ + std::ssize(values_) / columns_}; }
  [[nodiscard]] std::span<const double> row(Index number) const {
    return std::span(values_).subspan((number - first_) * columns_, columns_);
  }
  [[nodiscard]] const std::vector<Index>& gaps() const { return gaps_; }
  [[nodiscard]] bool follows_gap(Index number) const;

  /// Infinities become NaN.
  void append(std::span<const double> row);
  void mark_gap();
  void drop_before(Index number);

  [[nodiscard]] MatrixView view(Range rows) const;
  /// The given rows as a log with the names and the clock of `layout`.
  [[nodiscard]] Dataset dataset(Range rows, const Model& layout) const;

 private:
  Index columns_;
  Index first_;
  std::vector<double> values_;
  std::vector<Index> gaps_;
};

}  // namespace robsid
