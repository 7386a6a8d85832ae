#include "robsid/thin.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace robsid {
namespace {

/// The rows that each kept row stands for. Sets the runs and the gaps of `thinned`.
std::vector<Range> thinning_spans(const Dataset& dataset, Index every, Dataset& thinned) {
  std::vector<Range> spans;
  thinned.time.gaps.clear();
  auto gap = dataset.time.gaps.begin();
  for (Range& run : thinned.runs) {
    const Index first = std::ssize(spans);
    for (Index row = run.begin; row < run.end; row = spans.back().end) {
      for (; gap != dataset.time.gaps.end() && *gap <= row; ++gap) {
        thinned.time.gaps.push_back(std::ssize(spans));
      }
      const Index end = gap == dataset.time.gaps.end() ? run.end : std::min(run.end, *gap);
      spans.push_back({row, row + std::min(every, end - row)});
    }
    run = {first, std::ssize(spans)};
  }
  return spans;
}

/// The first value of each span in the first `picked` columns, and its mean in the others.
Signals thin_signals(const Signals& signals, const std::vector<Range>& spans, Index picked,
                     int threads) {
  const auto fill = [&](Range rows, double* table, Index stride) {
    for (Index col = 0; col < signals.cols(); ++col) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        const double* values = signals.column(col).data() + spans[row].begin;
        const Index count = col < picked ? 1 : spans[row].size();
        // Adding up differences keeps a constant exactly so.
        double moved = 0;
        for (Index k = 1; k < count; ++k) moved += values[k] - values[0];
        table[col * stride + row] = values[0] + moved / static_cast<double>(count);
      }
    }
  };
  return {std::ssize(spans), signals.cols(), fill, threads};
}

}  // namespace

Thinned thin(const Dataset& dataset, Index every, int threads) {
  require(every >= 1 && every <= std::max<Index>(dataset.signals.rows(), 1),
          "every is {}, but must be from 1 to the log's {} rows", every, dataset.signals.rows());
  Thinned result{.dataset = dataset};
  Dataset& thinned = result.dataset;
  const std::vector<Range> spans = thinning_spans(dataset, every, thinned);
  for (const Range& span : spans) result.rows.push_back(span.begin);
  thinned.signals = thin_signals(dataset.signals, spans, std::ssize(dataset.states), threads);
  thinned.source_rows.clear();

  Stamps& stamps = thinned.time.stamps;
  if (stamps.values.cols() > 0) stamps.values = thin_signals(stamps.values, spans, 1, threads);
  for (ZoneChange& zone : stamps.zones) {
    zone.row = std::ranges::lower_bound(result.rows, zone.row) - result.rows.begin();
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
