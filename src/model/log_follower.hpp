#pragma once

#include <vector>

#include "model/predictor.hpp"

namespace robsid {

/// Hands out the rows of a table in memory or on disk. It is quickest in their order.
class RowCursor {
 public:
  /// `log` must outlive it.
  explicit RowCursor(const Signals& log) : log_(&log), values_(log.cols()) {}

  /// It lasts until the next call.
  Row operator[](Index row) {
    if (row < fetched_.begin || row >= fetched_.end) fetch(row);
    for (Index col = 0; col < table_.cols; ++col) values_[col] = table_(row - fetched_.begin, col);
    return values_;
  }

 private:
  void fetch(Index row);

  const Signals* log_;
  Range fetched_;
  Signals window_;
  MatrixView table_;
  std::vector<double> values_;
};

/// The rows around `row` that no gap in time or seam between runs divides.
Range unbroken_around(const Dataset& log, Index row);

/// Takes a predictor through a log, and resets it at each gap and seam.
class LogFollower {
 public:
  /// The arguments must outlive it.
  LogFollower(Predictor& predictor, const Dataset& log)
      : predictor_(&predictor), log_(&log), rows_(log.signals) {}

  /// Makes `row` the next. Of the rows before it, the predictor sees the last `lead` at least.
  void move_to(Index row, Index lead);
  /// The same with all the rows that count, and then on until the predictor has settled or `rows`
  /// end. Returns the row that is next.
  Index settle(Range rows);

  /// Pushes the next row, and returns whether a step ends there.
  bool advance() {
    if (next_ >= unbroken_end_) restart();
    row_ = rows_[next_++];
    return predictor_->push(row_);
  }
  /// The row that was pushed last.
  [[nodiscard]] Row row() const { return row_; }

 private:
  void restart();

  Predictor* predictor_;
  const Dataset* log_;
  RowCursor rows_;
  Row row_;
  Index next_ = 0;
  Index unbroken_end_ = 0;
};

}  // namespace robsid
