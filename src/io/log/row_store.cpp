#include "io/log/row_store.hpp"

#include <algorithm>

#include "core/transpose.hpp"

namespace robsid::io {

RowStore::RowStore(Index slots, Index expected_rows) : slots_(slots) { reserve(expected_rows); }

void RowStore::reserve(Index rows) {
  const Index stride = column_stride(rows);
  auto buffer = std::make_shared<Buffer>(stride * slots_);
  for (Index slot = 0; rows_ > 0 && slot < slots_; ++slot) {
    std::ranges::copy(column(slot), buffer->data() + slot * stride);
  }
  buffer_ = std::move(buffer);
  stride_ = stride;
}

Range RowStore::append(Index count) {
  if (rows_ + count > stride_) reserve(2 * (rows_ + count));
  rows_ += count;
  return {rows_ - count, rows_};
}

void RowStore::fill(Range rows, const double* values) {
  copy_to_columns({values, rows.size(), slots_, slots_, 1}, {0, rows.size()},
                  buffer_->data() + rows.begin, stride_);
}

Signals RowStore::share(Range slots, int threads) const {
  return {
      {buffer_, buffer_->data() + slots.begin * stride_}, rows_, slots.size(), stride_, threads};
}

}  // namespace robsid::io
