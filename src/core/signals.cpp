#include "robsid/signals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/buffer.hpp"
#include "core/context.hpp"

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

void Signals::summarise(const std::function<void(Range)>& prepare, int threads) {
  const Index tile_rows = std::max<Index>(64, kTileValues / std::max<Index>(cols(), 1) / 8 * 8);
  const Index tiles = (rows_ + tile_rows - 1) / tile_rows;
  const Index stretches = std::min(tiles, kMostStretches);
  std::vector<std::vector<Summary>> parts(stretches, summaries_);
  Context(threads).parallel_for(stretches, [&](Index stretch) {
    const Index last = tiles * (stretch + 1) / stretches;
    for (Index tile = tiles * stretch / stretches; tile < last; ++tile) {
      const Range rows{tile * tile_rows, std::min(rows_, (tile + 1) * tile_rows)};
      prepare(rows);
      for (Index col = 0; col < cols(); ++col) {
        const Eigen::Map<const Eigen::ArrayXd> values(&column(col)[rows.begin], rows.size());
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
