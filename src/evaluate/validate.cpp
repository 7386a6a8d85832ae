#include "robsid/validate.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "core/words.hpp"
#include "evaluate/detection.hpp"
#include "evaluate/prediction.hpp"
#include "robsid/score.hpp"
#include "robsid/thin.hpp"

namespace robsid {
namespace {

/// Sums of squares over the rows at which a state is both read and predicted.
struct MisfitSums {
  Index rows = 0;
  double error = 0;
  double hold_error = 0;
  double spread = 0;
};

MisfitSums misfit_sums(std::span<const double> read, std::span<const double> predicted,
                       std::optional<Index> horizon) {
  MisfitSums sums;
  Index unpredicted = 0;
  Index passed = 0;
  double held = NAN;  // The last reading before that row.
  double origin = 0;  // The first reading: sums around it lose no digits to a large mean.
  double moves = 0;
  for (Index row = 0; row < std::ssize(read); ++row) {
    if (std::isnan(predicted[row])) {
      unpredicted = row;
    } else if (std::isfinite(read[row])) {
      if (sums.rows++ == 0) origin = read[row];
      const double error = read[row] - predicted[row];
      for (; passed <= (horizon ? row - *horizon : unpredicted); ++passed) {
        if (std::isfinite(read[passed])) held = read[passed];
      }
      const double hold_error = read[row] - (std::isnan(held) ? origin : held);
      sums.error += error * error;
      sums.hold_error += hold_error * hold_error;
      moves += read[row] - origin;
      sums.spread += (read[row] - origin) * (read[row] - origin);
    }
  }
  sums.spread -= moves * moves / static_cast<double>(std::max<Index>(sums.rows, 1));
  return sums;
}

PredictionFit prediction_fit(const Model& model, const Dataset& log,
                             const std::vector<Range>& steps, std::optional<Index> horizon,
                             Context& context) {
  const Signals predicted = horizon ? predict_ahead(model, log, steps, *horizon, context)
                                    : run_free(model, log, steps, context);
  const Index states = predicted.cols();
  std::vector<MisfitSums> sums(states);
  context.parallel_for(states, [&](Index state) {
    sums[state] = misfit_sums(log.signals.column(state), predicted.column(state), horizon);
  });
  PredictionFit result{
      .horizon = horizon, .fit = Vector(states), .hold = Vector(states), .rmse = Vector(states)};
  for (Index state = 0; state < states; ++state) {
    const auto& [rows, error, hold_error, spread] = sums[state];
    result.rows = std::max(result.rows, rows);
    result.fit[state] = spread > 0 ? 100 * (1 - std::sqrt(error / spread)) : NAN;
    result.hold[state] = spread > 0 ? 100 * (1 - std::sqrt(hold_error / spread)) : NAN;
    result.rmse[state] = std::sqrt(error / static_cast<double>(rows));
  }
  return result;
}

void require_validate_options(const ValidateOptions& options, Index rows) {
  require_horizon(options.horizon);
  require(options.first_row >= 0 && options.first_row < std::max<Index>(rows, 1),
          "first_row is {}, but the log has {} rows", options.first_row, rows);
  require(options.labels.size() == 0 || options.labels.size() == rows,
          "labels has {} entries, but the log has {} rows", options.labels.size(), rows);
  if (options.flagged) {
    require(options.flagged->size() == rows, "flagged has {} entries, but the log has {} rows",
            options.flagged->size(), rows);
  }
}

ValidateOptions at_kept_rows(const ValidateOptions& options, const std::vector<Index>& kept) {
  ValidateOptions thinned = options;
  thinned.first_row = std::ranges::lower_bound(kept, options.first_row) - kept.begin();
  if (options.labels.size() > 0) thinned.labels = options.labels(kept);
  if (options.flagged) thinned.flagged = (*options.flagged)(kept);
  return thinned;
}

}  // namespace

std::string horizon_name(const PredictionFit& fit) {
  return fit.horizon ? counted(*fit.horizon, "step") : "free run";
}

Validation validate(const Model& model, const Dataset& dataset, const ValidateOptions& options) {
  const Index rows = dataset.signals.rows();
  require_validate_options(options, rows);
  if (const Index every = thinning_for(model, dataset); every > 1) {
    const Thinned thinned = thin(dataset, every, options.threads);
    return validate(model, thinned.dataset, at_kept_rows(options, thinned.rows));
  }
  require_matching(model, dataset);
  Validation result{.states = model.states, .rows = {options.first_row, rows}};
  std::optional<Mask> flagged = options.flagged;
  if (!flagged && (model.detector || options.labels.size() > 0)) {
    flagged =
        score(model, dataset, {.progress = options.progress, .threads = options.threads}).alarms;
  }
  if (flagged) result.flagged = flagged->tail(result.rows.size()).count();
  if (options.labels.size() > 0) {
    result.detection = detection_figures(*flagged, options.labels, dataset.runs, options.first_row);
  }

  Context context(options.threads, options.progress);
  context.report("predicting", NAN);
  std::vector<std::optional<Index>> horizons{1, options.horizon, std::nullopt};
  if (options.horizon == 1) horizons.erase(horizons.begin());
  const std::vector<Range> unbroken = unbroken_rows(dataset, history(model.structure));
  const auto add_fits = [&](const Mask* left_out) {
    const std::vector<Range> steps = remaining_steps(unbroken, options.first_row, left_out);
    for (const std::optional<Index>& horizon : horizons) {
      result.fits.push_back(prediction_fit(model, dataset, steps, horizon, context));
      result.fits.back().unflagged = left_out != nullptr;
    }
  };
  add_fits(nullptr);
  require(
      result.fits[0].rows > 0,
      "there is no step to validate on: each needs at least {} rows in a row, with nothing missing",
      history(model.structure) + 1);
  if (flagged) add_fits(&*flagged);
  return result;
}

}  // namespace robsid
