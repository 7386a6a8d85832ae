#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// An unchangeable table of readings with each column contiguous in time. Copies share storage.
/// A value that is not finite is missing.
class Signals {
 public:
  /// Writes the given rows of every column: column j starts at `table + j * stride`.
  using Filler = std::function<void(Range rows, double* table, Index stride)>;

  Signals() = default;
  /// Builds the table from `fill`, which is called on disjoint rows from up to `threads` threads
  /// (0 for all cores).
  Signals(Index rows, Index cols, const Filler& fill, int threads = 0);
  /// Takes over a filled table whose column j starts at `table.get() + j * stride`.
  Signals(std::shared_ptr<const double> table, Index rows, Index cols, Index stride,
          int threads = 0);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return std::ssize(summaries_); }
  [[nodiscard]] std::span<const double> column(Index col) const {
    return {table_.get() + col * stride_, static_cast<std::size_t>(rows_)};
  }
  [[nodiscard]] MatrixView view() const { return {table_.get(), rows_, cols(), 1, stride_}; }
  /// The largest absolute value in a column, missing values aside.
  [[nodiscard]] double magnitude(Index col) const { return summaries_[col].magnitude; }
  [[nodiscard]] bool has_missing(Index col) const { return summaries_[col].has_missing; }

 private:
  struct Summary {
    double magnitude = 0;
    bool has_missing = false;
  };

  void summarise(const std::function<void(Range)>& prepare, int threads);

  std::shared_ptr<const double> table_;
  Index rows_ = 0;
  Index stride_ = 0;
  std::vector<Summary> summaries_;
};

}  // namespace robsid
