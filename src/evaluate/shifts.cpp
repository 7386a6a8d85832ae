#include "robsid/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/column_cursor.hpp"
#include "core/context.hpp"
#include "core/steps.hpp"
#include "evaluate/two_levels.hpp"
#include "model/log_follower.hpp"

namespace robsid {
namespace {

/// What a free run through `run` misses at every `stride`-th row, a column per state.
Matrix free_run_misses(const Model& model, const Dataset& log, Range run, Index stride,
                       Context& context) {
  const Index states = std::ssize(model.states);
  Matrix misses((run.size() + stride - 1) / stride, states);
  const std::unique_ptr<Predictor> predictor = make_predictor(model);
  RowCursor rows(log.signals);
  for (Index row = run.begin; row < run.end;) {
    const Range unbroken = unbroken_around(log, row);
    const std::unique_ptr<FreeRun> free = predictor->run_from_readings(log.signals, unbroken);
    for (; row < unbroken.end; ++row) {
      if (row % 256 == 0) context.poll();
      const Row values = rows[row];
      const Vector& predicted = free->next(values);
      if ((row - run.begin) % stride != 0) continue;
      misses.row((row - run.begin) / stride) =
          Eigen::Map<const Vector>(values.data(), states) - predicted;
    }
  }
  return misses;
}

/// Finds the shifts of one run.
class ShiftFinder {
 public:
  ShiftFinder(const Model& model, const Dataset& log, Range run, Context& context)
      : model_(model),
        log_(log),
        run_(run),
        stride_((1 + run.size() / kMostRows) | 1),
        context_(context) {}

  std::optional<Shift> find(Index state) {
    context_.poll();
    const ColumnCursor column(log_.signals, state);
    std::vector<Index> rows;
    std::vector<double> values;
    for (Index row = run_.begin; row < run_.end; row += stride_) {
      if (!std::isfinite(column[row])) continue;
      rows.push_back(row);
      values.push_back(column[row]);
    }
    if (std::ssize(rows) < TwoLevels::kFewestValues) return {};
    const TwoLevels series(std::move(values));
    const Range parts = series.likeliest_stretch();
    const TwoLevels::Contrast contrast = series.contrast(parts);
    if (!stands_out(contrast) || inputs_may_explain(state, rows, parts, contrast.change)) return {};
    const Range edges = series.edges(parts, contrast);
    const bool returns = edges.end < std::ssize(rows);
    return Shift{.start = rows[edges.begin],
                 .end = returns ? rows[edges.end - 1] : run_.end - 1,
                 .channel = model_.states[state],
                 .usual = contrast.usual,
                 .level = contrast.usual + contrast.change,
                 .returns = returns,
                 .strength = contrast.strength};
  }

 private:
  static constexpr Index kMostRows = 6'000;

  [[nodiscard]] bool stands_out(const TwoLevels::Contrast& contrast) const {
    // Each further state is another chance to be fooled.
    const double least = 5 + 0.25 * std::log(static_cast<double>(model_.states.size()));
    return contrast.clear && contrast.strength > least;
  }

  /// They do not if about the same change is left in what a free run misses.
  bool inputs_may_explain(Index state, std::span<const Index> rows, Range parts, double change) {
    if (model_.inputs.empty()) return false;
    if (misses_.size() == 0) misses_ = free_run_misses(model_, log_, run_, stride_, context_);
    std::vector<double> misses;
    double last = 0;
    for (const Index row : rows) {
      const double miss = misses_((row - run_.begin) / stride_, state);
      if (std::isfinite(miss)) last = miss;
      misses.push_back(last);
    }
    const TwoLevels::Contrast left = TwoLevels(std::move(misses)).contrast(parts);
    return !stands_out(left) || left.change / change < 0.5 || left.change / change > 2;
  }

  const Model& model_;
  const Dataset& log_;
  Range run_;
  Index stride_;
  Context& context_;
  Matrix misses_;
};

}  // namespace

std::vector<Shift> shifts(const Model& model, const Dataset& dataset, int threads) {
  require_matching(model, dataset);
  Context context(threads);
  std::vector<Shift> found;
  for (const Range& run : dataset.runs) {
    if (run.size() < TwoLevels::kFewestValues) continue;
    ShiftFinder finder(model, dataset, run, context);
    for (Index state = 0; state < std::ssize(model.states); ++state) {
      if (std::optional<Shift> shift = finder.find(state)) found.push_back(std::move(*shift));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Shift::strength);
  return found;
}

}  // namespace robsid
