#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "robsid/predict.hpp"

namespace robsid::html {
namespace {

constexpr Index kCorrelationLags = 20;

/// Of one state's residuals on the unflagged steps; empty if those are only rounding errors.
Series autocorrelation(const Fit& fit, const Signals& predicted, Index state) {
  const std::span<const double> read = fit.dataset.signals.column(state);
  Vector residuals(predicted.rows());
  Vector used(predicted.rows());
  double magnitude = 0;  // of the calm readings: one wild one must not pass noise off as rounding
  for (Index row = 0; row < residuals.size(); ++row) {
    const double residual = read[row] - predicted.column(state)[row];
    const bool calm = std::isfinite(residual) && !fit.findings->flagged[row];
    residuals[row] = calm ? residual : 0;
    used[row] = calm ? 1 : 0;
    if (calm) magnitude = std::max(magnitude, std::abs(read[row]));
  }
  residuals /= std::max(magnitude, std::numeric_limits<double>::min());
  residuals -= used * (residuals.sum() / used.sum());
  const double variance = residuals.squaredNorm() / used.sum();
  Series series{.name = fit.model.states[state]};
  if (!(std::sqrt(variance) > 1e-11)) return series;
  for (Index lag = 1; lag <= std::min(kCorrelationLags, residuals.size() - 1); ++lag) {
    const Index pairs = residuals.size() - lag;
    series.x.push_back(static_cast<double>(lag));
    series.y.push_back(residuals.head(pairs).dot(residuals.tail(pairs)) / used.sum() / variance);
  }
  return series;
}

double strongest_correlation(const Series& series) {
  double strongest = 0;
  for (const double value : series.y) strongest = std::max(strongest, std::abs(value));
  return strongest;
}

}  // namespace

std::string residuals_section(const Evidence& evidence) {
  const Fit& fit = evidence.fit;
  const Signals predicted =
      predict(fit.model, fit.dataset, {1, evidence.threads, evidence.progress});
  std::vector<Series> lines;
  for (Index state = 0; state < predicted.cols(); ++state) {
    lines.push_back(autocorrelation(fit, predicted, state));
  }
  std::erase_if(lines, [](const Series& series) { return series.y.empty(); });
  if (lines.empty()) {
    return section("Residuals", paragraph("The unflagged steps fit to rounding error."));
  }
  std::ranges::stable_sort(lines, std::greater(), strongest_correlation);
  lines.resize(std::min<std::size_t>(lines.size(), 4));
  for (std::size_t line = 0; line < lines.size(); ++line) lines[line].stroke.color = kPalette[line];

  const double chance =
      2 / std::sqrt(static_cast<double>(fit.steps - fit.findings->flagged.count()));
  const double strongest = strongest_correlation(lines[0]);
  const std::string verdict =
      strongest <= std::max(2 * chance, 0.1)
          ? "What the model leaves unexplained looks like noise."
          : fmt::format(
                "What the model leaves unexplained has a pattern: its autocorrelation reaches "
                "{:.2f} for {}. Noisy readings, too few lags or a missing input can cause that.",
                strongest, lines[0].name);
  const double last = lines[0].x.back();
  lines.push_back({.x = {1, last},
                   .y = {0, 0},
                   .low = {-chance, -chance},
                   .high = {chance, chance},
                   .stroke = {.color = "#57606a", .width = 1}});
  const std::string chart = full_width([&](double width) {
    return Chart{.x = {.label = "steps apart"},
                 .y = {.label = "autocorrelation"},
                 .series = lines,
                 .width = width,
                 .height = 280};
  });
  return section("Residuals", paragraph(verdict) +
                                  note("The unflagged steps of the states with the strongest "
                                       "pattern. Pure noise stays mostly inside the grey band.") +
                                  chart);
}

}  // namespace robsid::html
