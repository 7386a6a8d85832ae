#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "robsid/signals.hpp"

namespace robsid {

/// Reads one column by row, whether it is in memory or on disk. On disk it is quick for rows that
/// mostly ascend. It is for one thread, and must not outlive the column.
class ColumnCursor {
 public:
  /// Copies values, from the given row on.
  using Fetch = std::function<void(Index first, std::span<double> values)>;

  explicit ColumnCursor(std::span<const double> values)
      : size_(std::ssize(values)), window_(values) {}
  ColumnCursor(Index size, Fetch fetch) : size_(size), fetch_(std::move(fetch)) {}
  ColumnCursor(const Signals& signals, Index col)
      : ColumnCursor(signals.rows(), [&signals, col](Index first, std::span<double> values) {
          signals.copy(col, first, values);
        }) {
    if (signals.in_memory()) window_ = signals.column(col);
  }
  ColumnCursor(const ColumnCursor&) = delete;
  ColumnCursor& operator=(const ColumnCursor&) = delete;

  [[nodiscard]] Index size() const { return size_; }

  double operator[](Index row) const {
    if (static_cast<std::size_t>(row - first_) >= window_.size()) [[unlikely]] {
      move_to(row);
    }
    return window_[row - first_];
  }

  /// The first of `rows` whose value passes the test, or their end.
  template <class Test>
  [[nodiscard]] Index find(Range rows, const Test& test) const {
    while (rows.begin < rows.end && !test((*this)[rows.begin])) ++rows.begin;
    return rows.begin;
  }

 private:
  void move_to(Index row) const {
    constexpr Index kWindowRows = 8'192;
    constexpr Index kLookBack = 8;
    first_ = std::max<Index>(row - kLookBack, 0);
    buffer_.resize(std::min(kWindowRows, size_ - first_));
    fetch_(first_, buffer_);
    window_ = buffer_;
  }

  Index size_;
  Fetch fetch_;
  mutable std::vector<double> buffer_;
  mutable std::span<const double> window_;
  mutable Index first_ = 0;
};

}  // namespace robsid
