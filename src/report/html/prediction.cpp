#include "evaluate/prediction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "report/html/time_chart.hpp"
#include "report/validation.hpp"

namespace robsid::html {
namespace {

constexpr Index kMostComparedStates = 60;

std::string comparison_table(const Evidence& evidence, const Comparison& comparison,
                             bool unflagged) {
  const Index states = std::min(std::ssize(evidence.states), kMostComparedStates);
  std::vector<TextRow> rows{{"Fit in %"}};
  for (Index state = 0; state < states; ++state) rows.push_back({comparison.own.states[state]});
  for (std::size_t kind = 0; kind < comparison.own.fits.size(); ++kind) {
    const PredictionFit& own = comparison.own.fits[kind];
    if (own.unflagged != unflagged) continue;
    rows[0].insert(rows[0].end(), {"Model, " + horizon_name(own), "LS", "Hold"});
    for (Index state = 0; state < states; ++state) {
      TextRow& row = rows[state + 1];
      row.insert(row.end(),
                 {fit_cell(own.fit[state]), fit_cell(comparison.plain.fits[kind].fit[state]),
                  fit_cell(own.hold[state])});
    }
  }
  return table(rows, "lr");
}

/// Both models over the last rows, for the leading states: in a free run or, since that goes
/// nowhere without inputs, a step ahead.
std::string prediction_charts(const Evidence& evidence, const Comparison& comparison) {
  const bool driven = !evidence.log.inputs.empty();
  const Index most_rows = driven ? 1'500 : 200;
  const Dataset& log = evidence.log;
  const Model& model = evidence.fit.model;
  const Range judged = comparison.own.rows;
  const Range rows{std::max(judged.begin, judged.end - most_rows), judged.end};
  const std::vector<Range> steps =
      remaining_steps(unbroken_rows(log, history(model.structure)), rows.begin, &evidence.flagged);
  Context context(evidence.threads, evidence.progress);
  const auto predicted = [&](const Model& by) {
    return driven ? run_free(by, log, steps, context) : predict_ahead(by, log, steps, 1, context);
  };
  const Signals own = predicted(model);
  const Signals plain = predicted(comparison.plain_model);
  std::string html;
  for (Index rank = 0; rank < std::min<Index>(own.cols(), 3) && rows.size() > 1; ++rank) {
    const Index state = evidence.states[rank];
    html += full_width([&](double width) {
      const auto line = [&](const Signals& signals, const char* name, Stroke stroke) {
        Series series = envelope(signals.column(state), rows, width - 96);
        series.name = name;
        series.stroke = stroke;
        return series;
      };
      Chart chart = time_chart(log, rows, shaded_events(evidence), width);
      chart.title = model.states[state] + (driven ? ", free run" : ", 1 step ahead");
      chart.height = 230;
      chart.series = {line(log.signals, "measured", {.color = "#afb8c1", .width = 1.2}),
                      line(plain, "LS", {.color = kPalette[1], .width = 1.3}),
                      line(own, "model", {.color = kPalette[0], .width = 1.6})};
      // The readings set the axis, so that a model that diverges does not flatten them.
      double low = NAN;
      double high = NAN;
      for (const double value : chart.series[0].y) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
      }
      chart.y = {.low = low - 0.15 * (high - low), .high = high + 0.15 * (high - low)};
      return chart;
    });
  }
  return html;
}

}  // namespace

std::string prediction_section(const Evidence& evidence, const Comparison& comparison) {
  const bool flags = comparison.own.flagged > 0;
  std::string html = note(fmt::format(
      "This model beside least squares (LS) and beside holding the last reading. A fit of 100 is "
      "perfect, and 0 is no better than the mean. A free run uses the inputs alone. {} {}",
      comparison.own.rows.begin > 0 ? "These rows were held out of both fits."
                                    : "These are the rows that both were fitted on.",
      flags ? "Flagged steps are left out, and predictions start again after each. That favours "
              "this model, which chose them."
            : ""));
  html += prediction_charts(evidence, comparison);
  html += comparison_table(evidence, comparison, true);
  if (flags)
    html +=
        folded("With the flagged steps included", comparison_table(evidence, comparison, false));
  return section("Prediction", html);
}

}  // namespace robsid::html
