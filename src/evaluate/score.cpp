#include "robsid/score.hpp"

#include <cmath>

#include "core/context.hpp"
#include "core/steps.hpp"
#include "robsid/thin.hpp"

namespace robsid {
namespace {

Vector score_rows(const Model& model, const Dataset& dataset, const ScoreOptions& options) {
  constexpr Index kRowsPerReport = 4'096;
  Monitor monitor(model, options.false_alarm_rate);
  require_matching(model, dataset);
  Context context(1, options.progress);
  const MatrixView table = dataset.signals.view();
  Vector scores = Vector::Constant(table.rows, NAN);
  std::vector<double> values(table.cols);
  auto gap = dataset.time.gaps.begin();
  for (const Range& run : dataset.runs) {
    monitor.restart();
    for (Index row = run.begin; row < run.end; ++row) {
      if (row % kRowsPerReport == 0) {
        context.report("scoring", static_cast<double>(row) / static_cast<double>(table.rows));
      }
      for (; gap != dataset.time.gaps.end() && *gap <= row; ++gap) monitor.skip_gap();
      for (Index col = 0; col < table.cols; ++col) values[col] = table(row, col);
      if (const auto step = monitor.push(values)) scores[row] = step->score;
    }
  }
  return scores;
}

}  // namespace

Scores score(const Model& model, const Dataset& dataset, const ScoreOptions& options) {
  Scores result;
  if (const Index every = thinning_for(model, dataset); every > 1) {
    const Thinned thinned = thin(dataset, every);
    result.scores.setConstant(dataset.signals.rows(), NAN);
    result.scores(thinned.rows) = score_rows(model, thinned.dataset, options);
  } else {
    result.scores = score_rows(model, dataset, options);
  }
  result.alarms = result.scores.array() > 1;
  return result;
}

}  // namespace robsid
