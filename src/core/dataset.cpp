#include "robsid/dataset.hpp"

#include <algorithm>
#include <limits>

#include "core/names.hpp"
#include "core/require.hpp"
#include "core/transpose.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

void require_matching_sizes(std::span<const Run> runs) {
  require(!runs.empty(), "there are no runs; at least one is needed");
  const Index states = runs[0].x.cols;
  const Index inputs = runs[0].u.cols;
  require(states > 0, "x has no columns; at least one state is needed");
  require(states + inputs <= kMaxColumns,
          "there are {} states and inputs, and the limit is {}; rows are time, so is x transposed?",
          states + inputs, kMaxColumns);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const auto& [x, u] = runs[index];
    require(x.cols == states && u.cols == inputs,
            "run {} has {} states and {} inputs, but the first has {} and {}", index + 1, x.cols,
            u.cols, states, inputs);
    if (inputs > 0 && u.rows != x.rows && u.rows != x.rows - 1) {
      refuse("u has {} rows{}, but x has {}; u needs as many, or one fewer{}", u.rows,
             runs.size() > 1 ? fmt::format(" in run {}", index + 1) : "", x.rows,
             x.cols > x.rows || u.cols > u.rows ? " (rows are time: is one transposed?)" : "");
    }
  }
}

/// Copies `rows` of one run to `table`, the place of its first row in the first column.
void copy_run(const Run& run, Range rows, double* table, Index stride) {
  copy_to_columns(run.x, rows, table + rows.begin, stride);
  double* inputs = table + run.x.cols * stride;
  copy_to_columns(run.u, {rows.begin, std::min(rows.end, run.u.rows)}, inputs + rows.begin, stride);
  for (Index col = 0; rows.end > run.u.rows && col < run.u.cols; ++col) {
    inputs[col * stride + run.u.rows] = std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace

Dataset make_dataset(std::span<const Run> runs, const DatasetOptions& options) {
  require_matching_sizes(runs);
  Dataset dataset{.states = column_names(options.states, runs[0].x.cols, "states", 'x'),
                  .inputs = column_names(options.inputs, runs[0].u.cols, "inputs", 'u')};
  if (!options.states.empty() || !options.inputs.empty()) {
    require_distinct_names(dataset.states, dataset.inputs);
  }
  require_valid_dt(options.dt);
  dataset.time.clock.sample_time = options.dt;
  Index rows = 0;
  for (const Run& run : runs) {
    dataset.runs.push_back({rows, rows + run.x.rows});
    rows += run.x.rows;
  }
  const auto fill = [&](Range tile, double* table, Index stride) {
    auto run = std::ranges::upper_bound(dataset.runs, tile.begin, {}, &Range::end);
    for (; run != dataset.runs.end() && run->begin < tile.end; ++run) {
      const Range part{std::max(tile.begin, run->begin) - run->begin,
                       std::min(tile.end, run->end) - run->begin};
      copy_run(runs[run - dataset.runs.begin()], part, table + run->begin, stride);
    }
  };
  dataset.signals = Signals(rows, runs[0].x.cols + runs[0].u.cols, fill, options.threads);
  return dataset;
}

Dataset make_dataset(MatrixView x, MatrixView u, const DatasetOptions& options) {
  const Run run{x, u};
  return make_dataset({&run, 1}, options);
}

}  // namespace robsid
