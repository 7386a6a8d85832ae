#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

class DiskTable;

/// An unchangeable table of readings with each column contiguous in time. Copies share storage.
/// A value that is not finite is missing. It is in memory, unless it was read under a MemoryLimit.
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
  /// Takes over some columns of a filled table on disk.
  Signals(std::shared_ptr<const DiskTable> table, Index rows, Range cols, int threads = 0);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return std::ssize(summaries_); }
  [[nodiscard]] bool in_memory() const { return disk_ == nullptr; }
  /// The limit that keeps the table on disk; 0 if it is in memory.
  [[nodiscard]] Index memory_limit() const;

  /// These two throw InputError if the table is on disk.
  [[nodiscard]] std::span<const double> column(Index col) const {
    return {data() + col * stride_, static_cast<std::size_t>(rows_)};
  }
  [[nodiscard]] MatrixView view() const { return {data(), rows_, cols(), 1, stride_}; }

  /// Copies values of a column, from the row `first` on.
  void copy(Index col, Index first, std::span<double> values) const;
  /// The given rows, in memory: shared if they are there already, and else read. The slice keeps
  /// the magnitudes and the missing columns of the whole.
  [[nodiscard]] Signals slice(Range rows) const;

  /// The largest absolute value in a column, missing values aside.
  [[nodiscard]] double magnitude(Index col) const { return summaries_[col].magnitude; }
  [[nodiscard]] bool has_missing(Index col) const { return summaries_[col].has_missing; }

 private:
  struct Summary {
    double magnitude = 0;
    bool has_missing = false;
  };

  [[nodiscard]] const double* data() const {
    if (disk_) refuse_on_disk();
    return table_.get();
  }
  [[noreturn]] void refuse_on_disk() const;
  void summarise(const std::function<void(Range)>& prepare, int threads);

  std::shared_ptr<const double> table_;
  std::shared_ptr<const DiskTable> disk_;
  Index disk_column_ = 0;  // of the first column
  Index rows_ = 0;
  Index stride_ = 0;
  std::vector<Summary> summaries_;
};

}  // namespace robsid
