#pragma once

#include <optional>
#include <string>
#include <vector>

#include "robsid/report.hpp"
#include "robsid/shifts.hpp"
#include "robsid/validate.hpp"

namespace robsid::html {

/// What the sections of a report share.
struct Evidence {
  Fit fit{};                    ///< With its findings.
  std::vector<Event> events{};  ///< The largest, by falling peak, and joined across short gaps.
  Index event_count = 0;
  std::vector<Index> states{};  ///< Those most involved in the events and shifts first.
  Vector spread{};              ///< The standard deviation of each column, flagged rows aside.
  Dataset log{};                ///< The fitted rows, and then any that were held out.
  Vector scores{};              ///< The fit's own, and then its model's for the held-out rows.
  Mask flagged{};
  std::vector<Event> alarms{};  ///< The largest among the held-out rows, by falling peak.
  std::vector<Shift> shifts{};  ///< Over all of `log`, the strongest first.
  int threads = 0;
  Progress progress{};

  [[nodiscard]] Range held_out() const { return {fit.dataset.signals.rows(), log.signals.rows()}; }
};

/// The fit's predictions beside those of least squares.
struct Comparison {
  Model plain_model{};
  Validation own{};
  Validation plain{};
};

Evidence gather_evidence(const Fit& fit, const ReportOptions& options);
Comparison compare_with_least_squares(const Evidence& evidence);

/// The events and the alarms together.
std::vector<Event> shaded_events(const Evidence& evidence);

/// Such as "3.2 min", or "12 steps" if the sample time is unknown.
std::string duration_text(const Clock& clock, double steps);

std::string events_sentence(const Evidence& evidence);
/// How many states shift and how, as HTML; empty if none does.
std::string shifts_finding(const Evidence& evidence);
std::string shifts_table(const Evidence& evidence);
/// False also where the poles are too many to compute.
bool is_known_stable(const Model& model);
std::string stability_sentence(const Model& model);
/// The notice that the model predicts poorly, as HTML; empty if there is none.
std::string poor_fit_finding(const Fit& fit);
/// The structure and why it was chosen, and each path's gain, time constant and dead time, as HTML.
std::string model_finding(const Fit& fit);

// The sections, in the order of the page.
std::string finding_section(const Evidence& evidence, const Comparison& comparison);
std::string signals_section(const Evidence& evidence);
std::string score_section(const Evidence& evidence);
std::string events_section(const Evidence& evidence);
std::string coefficient_tables(const Evidence& evidence);
std::string dynamics_section(const Evidence& evidence);
std::string prediction_section(const Evidence& evidence, const Comparison& comparison);
std::string residuals_section(const Evidence& evidence);
std::string certificates_section(const Evidence& evidence,
                                 const std::optional<Certificate>& certificate);

}  // namespace robsid::html
