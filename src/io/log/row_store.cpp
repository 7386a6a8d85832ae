#include "io/log/row_store.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/transpose.hpp"

namespace robsid::io {
namespace {

constexpr Index kPieceRows = Index{1} << 17U;

}  // namespace

RowStore::RowStore(Index slots, Index expected_rows, MemoryLimit limit)
    : slots_(slots), limit_(std::move(limit)) {
  reserve(expected_rows);
}

Index RowStore::memory_for(Index rows) const {
  constexpr Index kFitBytesPerRow = 40;
  return kLeastMemory * 3 / 4 + rows * (slots_ * Index{sizeof(double)} + kFitBytesPerRow);
}

void RowStore::reserve(Index rows) {
  // While the columns move, the old ones are there too.
  if (limit_.bytes > 0 && memory_for(rows + rows_) > limit_.bytes) {
    move_to_disk(rows + rows_);
    return;
  }
  const Index stride = column_stride(rows);
  auto buffer = std::make_shared<Buffer>(stride * slots_);
  for (Index slot = 0; rows_ > 0 && slot < slots_; ++slot) {
    std::ranges::copy(stored(slot, {0, rows_}), buffer->data() + slot * stride);
  }
  buffer_ = std::move(buffer);
  stride_ = stride;
}

void RowStore::move_to_disk(Index rows) {
  require(limit_.obstacle.empty(),
          "{} needs the log in memory, which takes about {}, and the memory limit is {}",
          limit_.obstacle, size_text(memory_for(rows)), size_text(limit_.bytes));
  disk_ = std::make_shared<DiskTable>(slots_, limit_.bytes);
  for (Index slot = 0; rows_ > 0 && slot < slots_; ++slot) {
    disk_->write(slot, 0, stored(slot, {0, rows_}));
  }
  buffer_.reset();
}

Range RowStore::append(Index count) {
  if (in_memory() && rows_ + count > stride_) reserve(2 * (rows_ + count));
  rows_ += count;
  return {rows_ - count, rows_};
}

void RowStore::fill(Range rows, const double* values) {
  const Index count = rows.size();
  const MatrixView source{values, count, slots_, slots_, 1};
  if (in_memory()) {
    copy_to_columns(source, {0, count}, buffer_->data() + rows.begin, stride_);
    return;
  }
  Buffer columns(count * slots_);
  copy_to_columns(source, {0, count}, columns.data(), count);
  for (Index slot = 0; slot < slots_; ++slot) {
    disk_->write(slot, rows.begin, std::span(columns.data() + slot * count, count));
  }
}

void RowStore::write(Index slot, Range rows, const Visit& fill) {
  if (in_memory()) {
    fill(stored(slot, rows));
    return;
  }
  Buffer buffer(rows.size());
  const std::span values(buffer.data(), rows.size());
  fill(values);
  disk_->write(slot, rows.begin, values);
}

void RowStore::edit(Index slot, Range rows, const Visit& change) {
  for (Index first = rows.begin; first < rows.end; first += kPieceRows) {
    write(slot, {first, std::min(rows.end, first + kPieceRows)}, [&](std::span<double> values) {
      if (disk_) disk_->read(slot, first, values);
      change(values);
    });
  }
}

std::vector<Index> RowStore::scatter(const std::function<Index(Index)>& place) {
  if (disk_) {
    scatter_on_disk(place);
    return {};
  }
  std::vector<Index> source_rows(rows_);
  for (Index row = 0; row < rows_; ++row) source_rows[place(row)] = row;
  std::vector<double> former;
  for (Index slot = 0; slot < slots_; ++slot) {
    const std::span<double> values = stored(slot, {0, rows_});
    former.assign(values.begin(), values.end());
    for (Index row = 0; row < rows_; ++row) values[row] = former[source_rows[row]];
  }
  return source_rows;
}

/// Each piece is sorted by place, so that rows which stay neighbours are written together.
void RowStore::scatter_on_disk(const std::function<Index(Index)>& place) {
  const auto target = std::make_shared<DiskTable>(slots_, limit_.bytes);
  for (Index first = 0; first < rows_; first += kPieceRows) {
    const Index count = std::min(kPieceRows, rows_ - first);
    std::vector<std::pair<Index, Index>> moves(count);
    for (Index k = 0; k < count; ++k) moves[k] = {place(first + k), k};
    std::ranges::sort(moves);
    std::vector<double> former(count);
    std::vector<double> together;
    for (Index slot = 0; slot < slots_; ++slot) {
      disk_->read(slot, first, former);
      for (Index k = 0; k < count; ++k) {
        together.push_back(former[moves[k].second]);
        if (k + 1 < count && moves[k + 1].first == moves[k].first + 1) continue;
        target->write(slot, moves[k].first + 1 - std::ssize(together), together);
        together.clear();
      }
    }
  }
  disk_ = target;
}

void RowStore::reverse(Range rows) {
  while (rows.size() > 1) {
    const Index count = std::min(kPieceRows, rows.size() / 2);
    for (Index slot = 0; slot < slots_; ++slot) {
      edit(slot, {rows.begin, rows.begin + count}, [&](std::span<double> front) {
        edit(slot, {rows.end - count, rows.end}, [&](std::span<double> back) {
          std::swap_ranges(front.begin(), front.end(), back.rbegin());
        });
      });
    }
    rows = {rows.begin + count, rows.end - count};
  }
}

ColumnCursor RowStore::column(Index slot) const {
  if (in_memory()) return ColumnCursor(stored(slot, {0, rows_}));
  return {rows_, [disk = disk_, slot](Index first, std::span<double> values) {
            disk->read(slot, first, values);
          }};
}

Signals RowStore::share(Range slots, int threads) const {
  if (disk_) return {disk_, rows_, slots, threads};
  return {
      {buffer_, buffer_->data() + slots.begin * stride_}, rows_, slots.size(), stride_, threads};
}

}  // namespace robsid::io
