#include <algorithm>
#include <cmath>
#include <memory>

#include "core/require.hpp"
#include "robsid/validate.hpp"

namespace robsid {
namespace {

/// Shares the storage of `signals`.
Signals first_rows(const Signals& signals, Index rows) {
  if (signals.cols() == 0) return signals;
  const MatrixView view = signals.view();
  return {{std::make_shared<Signals>(signals), view.data}, rows, view.cols, view.col_stride};
}

}  // namespace

Dataset without_holdout(const Dataset& dataset, double share) {
  require(share > 0 && share < 1, "holdout is {}, but must be a share between 0 and 1", share);
  const Index all = dataset.signals.rows();
  const Index rows = all - std::llround(share * static_cast<double>(all));
  require(rows > 0 && rows < all,
          "a holdout of {} leaves {} of {} rows to fit and {} to validate on", share, rows, all,
          all - rows);
  Dataset head = dataset;
  head.signals = first_rows(dataset.signals, rows);
  head.time.stamps.values = first_rows(dataset.time.stamps.values, rows);
  std::erase_if(head.time.gaps, [&](Index row) { return row >= rows; });
  std::erase_if(head.runs, [&](const Range& run) { return run.begin >= rows; });
  head.runs.back().end = rows;
  if (!head.run_names.empty()) head.run_names.resize(head.runs.size());
  if (!head.source_rows.empty()) head.source_rows.resize(rows);
  return head;
}

}  // namespace robsid
