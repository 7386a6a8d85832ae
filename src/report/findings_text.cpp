#include "report/findings_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "report/text.hpp"

namespace robsid {
namespace {

constexpr Index kMostListed = 10;

/// Two digits are all that an approximate error has.
double rounded_error(double value) {
  return std::isfinite(value) ? std::strtod(fmt::format("{:.1e}", value).c_str(), nullptr) : NAN;
}

const Notice* find_notice(const Fit& fit, std::string_view kind) {
  const auto notice = std::ranges::find(fit.notices, kind, &Notice::kind);
  return notice == fit.notices.end() ? nullptr : &*notice;
}

}  // namespace

const Notice* bent_model_notice(const Fit& fit) { return find_notice(fit, "bent-model"); }

const Notice* poor_fit_notice(const Fit& fit) { return find_notice(fit, "poor-fit"); }

std::string flagged_line(const Fit& fit) {
  const Index flagged = fit.findings->flagged_steps;
  const std::string doubt =
      bent_model_notice(fit) != nullptr
          ? ", but this model hides steps that were hit; the method auto finds them"
          : "";
  if (flagged == 0) return labelled_line("flagged", "no steps" + doubt);
  const double percent = 100 * static_cast<double>(flagged) / static_cast<double>(fit.steps);
  return labelled_line("flagged", fmt::format("{} ({:.3g}%) in {}{}", counted(flagged, "step"),
                                              percent, counted(event_count(fit), "event"), doubt));
}

std::string standard_errors_text(const Fit& fit) {
  const Matrix& errors = fit.findings->standard_errors;
  if (errors.array().isNaN().all()) return "";
  const Matrix rounded = errors.unaryExpr(&rounded_error);
  return '\n' + matrix_text("approximate standard errors", rounded, fit.model.states,
                            regressor_names(fit.model));
}

std::string events_text(const Fit& fit, int threads) {
  std::vector<TextRow> rows = {{"from", "to", "peak", "kind", "mostly in"}};
  for (const Event& event : events(fit, {kMostListed, threads})) {
    rows.push_back({row_label(fit.dataset, event.start),
                    event.end == event.start ? "" : row_label(fit.dataset, event.end),
                    fmt::format("{:.3g}", event.peak), std::string(to_string(event.kind)),
                    listed(event.channels)});
  }
  if (rows.size() == 1) return "";
  const std::string part = fmt::format(" (the {} with the highest peaks)", kMostListed);
  return fmt::format("\nevents{}\n{}", event_count(fit) > kMostListed ? part : "",
                     text_table(rows, "llrl"));
}

}  // namespace robsid
