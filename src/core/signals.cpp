#include "robsid/signals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/buffer.hpp"
#include "core/context.hpp"
#include "core/disk_table.hpp"
#include "core/memory.hpp"
#include "core/require.hpp"

namespace robsid {
namespace {

// A tile is summarised right after it is filled, while it is still in the cache.
constexpr Index kTileValues = 8192;
constexpr Index kMostStretches = 64;

}  // namespace

Signals::Signals(Index rows, Index cols, const Filler& fill, int threads)
    : rows_(rows), stride_(column_stride(rows)), summaries_(cols) {
  const auto buffer = std::make_shared<Buffer>(stride_ * cols);
  table_ = {buffer, buffer->data()};
  summarise([&](Range tile) { fill(tile, buffer->data(), stride_); }, threads);
}

Signals::Signals(std::shared_ptr<const double> table, Index rows, Index cols, Index stride,
                 int threads)
    : table_(std::move(table)), rows_(rows), stride_(stride), summaries_(cols) {
  summarise([](Range) {}, threads);
}

Signals::Signals(std::shared_ptr<const DiskTable> table, Index rows, Range cols, int threads)
    : disk_(std::move(table)), disk_column_(cols.begin), rows_(rows), summaries_(cols.size()) {
  summarise([](Range) {}, threads);
}

Index Signals::memory_limit() const { return disk_ ? disk_->memory() : 0; }

void Signals::copy(Index col, Index first, std::span<double> values) const {
  if (disk_) {
    disk_->read(disk_column_ + col, first, values);
  } else {
    std::ranges::copy(column(col).subspan(first, values.size()), values.begin());
  }
}

Signals Signals::slice(Range rows) const {
  if (cols() == 0) return *this;
  require(0 <= rows.begin && rows.begin <= rows.end && rows.end <= rows_,
          "the rows from {} up to {} are not among the table's {}", rows.begin, rows.end, rows_);
  Signals part = *this;
  part.rows_ = rows.size();
  if (in_memory()) {
    part.table_ = {table_, table_.get() + rows.begin};
    return part;
  }
  part.disk_.reset();
  part.stride_ = column_stride(rows.size());
  const auto buffer = std::make_shared<Buffer>(part.stride_ * cols());
  for (Index col = 0; col < cols(); ++col) {
    copy(col, rows.begin, std::span(buffer->data() + col * part.stride_, rows.size()));
  }
  part.table_ = {buffer, buffer->data()};
  return part;
}

void Signals::refuse_on_disk() const {
  refuse("this needs the log in memory, but it is larger than the memory limit of {}",
         size_text(memory_limit()));
}

void Signals::summarise(const std::function<void(Range)>& prepare, int threads) {
  const Index tile_rows =
      disk_ ? DiskTable::kTileRows
            : std::max<Index>(64, kTileValues / std::max<Index>(cols(), 1) / 8 * 8);
  const Index tiles = (rows_ + tile_rows - 1) / tile_rows;
  const Index stretches = std::min(tiles, kMostStretches);
  std::vector<std::vector<Summary>> parts(stretches, summaries_);
  Context(threads).parallel_for(stretches, [&](Index stretch) {
    const Index last = tiles * (stretch + 1) / stretches;
    std::vector<double> fetched;
    for (Index tile = tiles * stretch / stretches; tile < last; ++tile) {
      const Range rows{tile * tile_rows, std::min(rows_, (tile + 1) * tile_rows)};
      prepare(rows);
      for (Index col = 0; col < cols(); ++col) {
        if (disk_) {
          fetched.resize(rows.size());
          copy(col, rows.begin, fetched);
        }
        const Eigen::Map<const Eigen::ArrayXd> values(
            disk_ ? fetched.data() : &column(col)[rows.begin], rows.size());
        Summary& summary = parts[stretch][col];
        // A finite sum shows at vector speed that nothing is missing.
        if (std::isfinite(values.sum())) {
          summary.magnitude = std::max(summary.magnitude, values.abs().maxCoeff());
          continue;
        }
        for (const double value : values) {
          if (std::isfinite(value)) {
            summary.magnitude = std::max(summary.magnitude, std::abs(value));
          } else {
            summary.has_missing = true;
          }
        }
      }
    }
  });
  for (const std::vector<Summary>& part : parts) {
    for (Index col = 0; col < cols(); ++col) {
      summaries_[col].magnitude = std::max(summaries_[col].magnitude, part[col].magnitude);
      summaries_[col].has_missing |= part[col].has_missing;
    }
  }
}

}  // namespace robsid
