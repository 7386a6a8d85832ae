#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/buffer.hpp"
#include "core/column_cursor.hpp"
#include "core/disk_table.hpp"
#include "io/log/request.hpp"
#include "robsid/memory.hpp"
#include "robsid/signals.hpp"

namespace robsid::io {

/// The rows that have been read, a column per slot, laid out so that Signals can take them over.
/// They move to disk once they and their fit would pass the limit. Room that is never written to
/// costs no memory.
class RowStore {
 public:
  using Visit = std::function<void(std::span<double>)>;

  /// These two throw InputError where the rows would move to disk, but the limit has an obstacle.
  RowStore(Index slots, Index expected_rows, MemoryLimit limit);
  /// Adds rows to be filled, and returns them. It may move the columns.
  Range append(Index count);

  // These three are safe on any thread, for different rows.
  /// Fills `rows` from values that lie row after row.
  void fill(Range rows, const double* values);
  /// Lets `fill` write all of `rows` in one slot. They must be few enough for memory.
  void write(Index slot, Range rows, const Visit& fill);
  /// Lets `change` read and write `rows` of one slot, in pieces from first to last.
  void edit(Index slot, Range rows, const Visit& change);

  /// Moves each row to the place that `place` gives for it, which is called in the order of the
  /// rows. Returns where each row came from, unless the store is on disk.
  std::vector<Index> scatter(const std::function<Index(Index)>& place);
  void reverse(Range rows);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] bool in_memory() const { return disk_ == nullptr; }
  /// Valid until the rows change.
  [[nodiscard]] ColumnCursor column(Index slot) const;
  /// Shares some of the columns; they must not change afterwards.
  [[nodiscard]] Signals share(Range slots, int threads) const;

  RunLabels labels;
  int stamp_decimals = 0;

 private:
  [[nodiscard]] std::span<double> stored(Index slot, Range rows) const {
    return {buffer_->data() + slot * stride_ + rows.begin, static_cast<std::size_t>(rows.size())};
  }
  [[nodiscard]] Index memory_for(Index rows) const;
  void reserve(Index rows);
  void move_to_disk(Index rows);
  void scatter_on_disk(const std::function<Index(Index)>& place);

  Index slots_;
  MemoryLimit limit_;
  Index rows_ = 0;
  Index stride_ = 0;
  std::shared_ptr<Buffer> buffer_;
  std::shared_ptr<DiskTable> disk_;
};

}  // namespace robsid::io
