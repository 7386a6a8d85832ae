#pragma once

#include <memory>
#include <span>

#include "core/buffer.hpp"
#include "io/log/request.hpp"
#include "robsid/signals.hpp"

namespace robsid::io {

/// The rows that have been read, a column per slot, laid out so that Signals can take them over.
/// Room that is never written to costs no memory.
class RowStore {
 public:
  RowStore(Index slots, Index expected_rows);

  /// Adds rows to be filled, and returns them. It may move the columns.
  Range append(Index count);
  /// Fills `rows` from values that lie row after row. Safe on any thread, for different rows.
  void fill(Range rows, const double* values);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index slots() const { return slots_; }
  [[nodiscard]] std::span<double> column(Index slot) {
    return {buffer_->data() + slot * stride_, static_cast<std::size_t>(rows_)};
  }
  /// Shares some of the columns; they must not change afterwards.
  [[nodiscard]] Signals share(Range slots, int threads) const;

  RunLabels labels;
  int stamp_decimals = 0;

 private:
  void reserve(Index rows);

  Index slots_;
  Index rows_ = 0;
  Index stride_ = 0;
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace robsid::io
