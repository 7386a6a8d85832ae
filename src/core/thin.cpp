#include "robsid/thin.hpp"

#include <algorithm>

#include "core/column_cursor.hpp"
#include "core/context.hpp"
#include "core/disk_table.hpp"
#include "core/require.hpp"

namespace robsid {
namespace {

/// Rows that cross no gap or seam, and the first of the thinned rows that stand for them.
struct Unbroken {
  Range rows;
  Index first = 0;
};

class Thinning {
 public:
  /// Sets the runs and the gaps of `thinned`.
  Thinning(const Dataset& dataset, Index every, Dataset& thinned) : every_(every) {
    thinned.time.gaps.clear();
    auto gap = dataset.time.gaps.begin();
    for (Range& run : thinned.runs) {
      const Index first = size_;
      for (Index row = run.begin; row < run.end; row = stretches_.back().rows.end) {
        for (; gap != dataset.time.gaps.end() && *gap <= row; ++gap)
          thinned.time.gaps.push_back(size_);
        const Index end = gap == dataset.time.gaps.end() ? run.end : std::min(run.end, *gap);
        stretches_.push_back({{row, end}, size_});
        size_ += (end - row + every - 1) / every;
      }
      run = {first, size_};
    }
  }

  [[nodiscard]] Index size() const { return size_; }

  /// Calls visit(row, span) for these thinned rows, with the rows that each stands for.
  template <class Visit>
  void for_spans(Range rows, const Visit& visit) const {
    auto next = std::ranges::upper_bound(stretches_, rows.begin, {}, &Unbroken::first);
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (next != stretches_.end() && row == next->first) ++next;
      const Index begin = next[-1].rows.begin + (row - next[-1].first) * every_;
      visit(row, Range{begin, std::min(begin + every_, next[-1].rows.end)});
    }
  }

  /// The first thinned row that stands at or after a row of the log.
  [[nodiscard]] Index first_from(Index row) const {
    const Unbroken& own = *std::ranges::upper_bound(
        stretches_, row, {}, [](const Unbroken& stretch) { return stretch.rows.end; });
    return own.first + (row - own.rows.begin + every_ - 1) / every_;
  }

  /// The first value of each span in the first `picked` columns, and its mean in the others. The
  /// result is on disk if `signals` is.
  [[nodiscard]] Signals apply(const Signals& signals, Index picked, int threads) const {
    const auto thin_column = [&](Index col, Range rows, double* out) {
      const ColumnCursor values(signals, col);
      for_spans(rows, [&](Index row, Range span) {
        const Index count = col < picked ? 1 : span.size();
        const double first = values[span.begin];
        // Adding up differences keeps a constant exactly so.
        double moved = 0;
        for (Index k = 1; k < count; ++k) moved += values[span.begin + k] - first;
        out[row - rows.begin] = first + moved / static_cast<double>(count);
      });
    };
    if (signals.in_memory()) {
      const auto fill = [&](Range rows, double* table, Index stride) {
        for (Index col = 0; col < signals.cols(); ++col) {
          thin_column(col, rows, table + col * stride + rows.begin);
        }
      };
      return {size_, signals.cols(), fill, threads};
    }
    constexpr Index kRows = DiskTable::kTileRows;
    const auto table = std::make_shared<DiskTable>(signals.cols(), signals.memory_limit());
    Context(threads).parallel_for((size_ + kRows - 1) / kRows, [&](Index tile) {
      const Range rows{tile * kRows, std::min(size_, (tile + 1) * kRows)};
      std::vector<double> values(rows.size());
      for (Index col = 0; col < signals.cols(); ++col) {
        thin_column(col, rows, values.data());
        table->write(col, rows.begin, values);
      }
    });
    return {table, size_, {0, signals.cols()}, threads};
  }

 private:
  Index every_;
  Index size_ = 0;
  std::vector<Unbroken> stretches_;
};

}  // namespace

Thinned thin(const Dataset& dataset, Index every, int threads) {
  require(every >= 1 && every <= std::max<Index>(dataset.signals.rows(), 1),
          "every is {}, but must be from 1 to the log's {} rows", every, dataset.signals.rows());
  Thinned result{.dataset = dataset};
  Dataset& thinned = result.dataset;
  const Thinning thinning(dataset, every, thinned);
  if (dataset.signals.in_memory()) {
    thinning.for_spans({0, thinning.size()},
                       [&](Index, Range span) { result.rows.push_back(span.begin); });
  }
  thinned.signals = thinning.apply(dataset.signals, std::ssize(dataset.states), threads);
  thinned.source_rows.clear();

  Stamps& stamps = thinned.time.stamps;
  if (stamps.values.cols() > 0) stamps.values = thinning.apply(stamps.values, 1, threads);
  for (ZoneChange& zone : stamps.zones) {
    zone.row = thinning.first_from(zone.row);
  }
  Clock& clock = thinned.time.clock;
  const auto factor = static_cast<double>(every);
  clock.every *= every;
  if (clock.sample_time) *clock.sample_time *= factor;
  if (clock.window)
    clock.window = {clock.window->shortest * factor, clock.window->longest * factor};
  return result;
}

Index thinning_for(const Model& model, const Dataset& dataset) {
  const Clock& clock = dataset.time.clock;
  const bool as_slow = clock.sample_time && model.clock.sample_time &&
                       *clock.sample_time > 0.75 * *model.clock.sample_time;
  return as_slow || clock.every > 1 ? 1 : model.clock.every;
}

}  // namespace robsid
