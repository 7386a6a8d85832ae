#include "robsid/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/context.hpp"
#include "core/steps.hpp"
#include "evaluate/prediction.hpp"
#include "evaluate/two_levels.hpp"

namespace robsid {
namespace {

class ShiftFinder {
 public:
  ShiftFinder(const Model& model, const Dataset& log, int threads)
      : model_(model),
        log_(log),
        context_(threads),
        // Each further state is another chance to be fooled.
        least_strength_(5 + 0.25 * std::log(static_cast<double>(model.states.size()))) {}

  std::optional<Shift> find(Index state, Range run) {
    constexpr Index kMostRows = 6'000;
    const std::span<const double> column = log_.signals.column(state);
    std::vector<Index> rows;
    std::vector<double> values;
    for (Index row = run.begin; row < run.end; row += (1 + run.size() / kMostRows) | 1) {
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
                 .end = returns ? rows[edges.end - 1] : run.end - 1,
                 .channel = model_.states[state],
                 .usual = contrast.usual,
                 .level = contrast.usual + contrast.change,
                 .returns = returns,
                 .strength = contrast.strength};
  }

 private:
  [[nodiscard]] bool stands_out(const TwoLevels::Contrast& contrast) const {
    return contrast.clear && contrast.strength > least_strength_;
  }

  /// They do not if about the same change is left in what a free run misses.
  bool inputs_may_explain(Index state, std::span<const Index> rows, Range parts, double change) {
    if (model_.inputs.empty()) return false;
    if (!free_) {
      free_ =
          run_free(model_, log_.signals, unbroken_rows(log_, history(model_.structure)), context_);
    }
    std::vector<double> misses;
    for (const Index row : rows) {
      const double miss = log_.signals.column(state)[row] - free_->column(state)[row];
      misses.push_back(std::isfinite(miss) ? miss : misses.empty() ? 0 : misses.back());
    }
    const TwoLevels::Contrast left = TwoLevels(std::move(misses)).contrast(parts);
    return !stands_out(left) || left.change / change < 0.5 || left.change / change > 2;
  }

  const Model& model_;
  const Dataset& log_;
  Context context_;
  double least_strength_;
  std::optional<Signals> free_;
};

}  // namespace

std::vector<Shift> shifts(const Model& model, const Dataset& dataset, int threads) {
  require_matching(model, dataset);
  if (!dataset.signals.in_memory()) return {};
  ShiftFinder finder(model, dataset, threads);
  std::vector<Shift> found;
  for (const Range& run : dataset.runs) {
    for (Index state = 0; state < std::ssize(model.states); ++state) {
      if (std::optional<Shift> shift = finder.find(state, run)) found.push_back(std::move(*shift));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Shift::strength);
  return found;
}

}  // namespace robsid
