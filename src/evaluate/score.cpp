#include "robsid/score.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/context.hpp"
#include "core/steps.hpp"
#include "model/predictor.hpp"
#include "robsid/thin.hpp"

namespace robsid {
namespace {

/// Whether `rows` have no missing value and no gap, so that they fill a monitor's memory.
bool is_unbroken(const Dataset& dataset, Range rows) {
  const auto gap = std::ranges::lower_bound(dataset.time.gaps, rows.begin);
  if (gap != dataset.time.gaps.end() && *gap < rows.end) return false;
  for (Index col = 0; col < dataset.signals.cols(); ++col) {
    const std::span<const double> values =
        dataset.signals.column(col).subspan(rows.begin, rows.size());
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      return false;
  }
  return true;
}

/// Cuts the log into pieces that a new monitor can score once it has seen the `memory` rows before.
/// Without a bound on that, they are the runs.
std::vector<Range> independent_pieces(const Dataset& dataset, std::optional<Index> memory) {
  if (!memory) return dataset.runs;
  const Index rows = dataset.signals.rows();
  const Index length = 64 * *memory;
  std::vector<Range> pieces{{0, rows}};
  for (Index cut = length; cut < rows; cut += length) {
    if (!is_unbroken(dataset, {cut - *memory, cut})) continue;
    pieces.back().end = cut;
    pieces.push_back({cut, rows});
  }
  return pieces;
}

/// Shows the monitor the rows from `first` on, and keeps the scores of `piece`.
void score_piece(Monitor monitor, const Dataset& dataset, Index first, Range piece, Vector& scores,
                 Context& context) {
  constexpr Index kRowsPerPoll = 1'024;
  const MatrixView table = dataset.signals.view();
  std::vector<double> values(table.cols);
  auto gap = std::ranges::lower_bound(dataset.time.gaps, first);
  auto run = std::ranges::lower_bound(dataset.runs, first, {}, &Range::begin);
  for (Index row = first; row < piece.end; ++row) {
    if (row % kRowsPerPoll == 0) context.poll();
    for (; run != dataset.runs.end() && run->begin <= row; ++run) monitor.restart();
    for (; gap != dataset.time.gaps.end() && *gap <= row; ++gap) monitor.skip_gap();
    for (Index col = 0; col < table.cols; ++col) values[col] = table(row, col);
    const std::optional<StepScore> step = monitor.push(values);
    if (row >= piece.begin) scores[row] = step ? step->score : NAN;
  }
}

Vector score_rows(const Model& model, const Dataset& dataset, const ScoreOptions& options) {
  const auto new_monitor = [&] { return Monitor(model, options.false_alarm_rate); };
  new_monitor();  // It refuses a model that cannot score.
  require_matching(model, dataset);
  Context context(options.threads, options.progress);
  std::optional<Index> memory = make_predictor(model)->memory();
  if (memory) *memory += model.detector->window;
  const std::vector<Range> pieces = independent_pieces(dataset, memory);
  Vector scores(dataset.signals.rows());
  std::atomic<Index> done = 0;
  context.parallel_for(std::ssize(pieces), [&](Index index) {
    const Range piece = pieces[index];
    context.report("scoring", static_cast<double>(done++) / static_cast<double>(pieces.size()));
    const Index first = std::max<Index>(piece.begin - memory.value_or(0), 0);
    score_piece(new_monitor(), dataset, first, piece, scores, context);
  });
  return scores;
}

}  // namespace

Scores score(const Model& model, const Dataset& dataset, const ScoreOptions& options) {
  Scores result;
  if (const Index every = thinning_for(model, dataset); every > 1) {
    const Thinned thinned = thin(dataset, every, options.threads);
    result.scores.setConstant(dataset.signals.rows(), NAN);
    result.scores(thinned.rows) = score_rows(model, thinned.dataset, options);
  } else {
    result.scores = score_rows(model, dataset, options);
  }
  result.alarms = result.scores.array() > 1;
  return result;
}

}  // namespace robsid
