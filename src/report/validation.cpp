#include "report/validation.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/words.hpp"

namespace robsid {
namespace {

std::string fits_table(const Validation& validation, bool unflagged) {
  std::vector<TextRow> rows{{""}};
  for (const std::string& state : validation.states) rows.push_back({state});
  rows.push_back({"rows"});
  for (const PredictionFit& column : validation.fits) {
    if (column.unflagged != unflagged) continue;
    rows.front().insert(rows.front().end(), {"  " + horizon_name(column), "hold"});
    for (Index state = 0; state < column.fit.size(); ++state) {
      rows[state + 1].insert(rows[state + 1].end(),
                             {fit_cell(column.fit[state]), fit_cell(column.hold[state])});
    }
    rows.back().insert(rows.back().end(), {std::to_string(column.rows), ""});
  }
  return text_table(rows, "lr");
}

std::string detection_text(const Detection& figures) {
  const auto ratio = [](double value) {
    return std::isnan(value) ? "-" : fmt::format("{:.3f}", value);
  };
  std::string faults = fmt::format("{} of {} found", figures.faults_found, figures.faults);
  if (figures.faults_found > 0) {
    faults += fmt::format(", after {:.1f} steps on average", figures.mean_delay);
  }
  const std::vector<TextRow> rows{
      {"precision", ratio(figures.precision),
       fmt::format("{} of {} are faulty", figures.hits,
                   counted(figures.hits + figures.false_alarms, "flagged row"))},
      {"recall", ratio(figures.recall),
       fmt::format("{} of {} are flagged", figures.hits,
                   counted(figures.hits + figures.misses, "faulty row"))},
      {"F1", ratio(figures.f1)},
      {"false alarms", ratio(figures.false_alarm_rate),
       fmt::format("{} of {} are flagged", figures.false_alarms,
                   counted(figures.false_alarms + figures.quiet, "healthy row"))},
      {"faults", "", faults}};
  return "\ndetection, against the labels\n" + text_table(rows, "lrl");
}

Json detection_json(const Detection& figures) {
  return {{"hits", figures.hits},
          {"false_alarms", figures.false_alarms},
          {"misses", figures.misses},
          {"quiet", figures.quiet},
          {"precision", figures.precision},
          {"recall", figures.recall},
          {"f1", figures.f1},
          {"false_alarm_rate", figures.false_alarm_rate},
          {"faults", figures.faults},
          {"faults_found", figures.faults_found},
          {"mean_delay", figures.mean_delay}};
}

}  // namespace

std::string fit_cell(double fit) {
  if (std::isnan(fit)) return "-";
  return fit < -999 ? "< -999" : fmt::format("{:.1f}", fit);
}

std::string summary(const Validation& validation) {
  const bool held_out = validation.rows.begin > 0;
  std::string text = fmt::format(
      "fit in % on {}: 100 is perfect, 0 is the mean, and \"hold\" keeps the last reading\n",
      counted(validation.rows.size(), held_out ? "held-out row" : "row"));
  text += fits_table(validation, false);
  if (validation.flagged.value_or(0) > 0) {
    text += fmt::format("\nwithout the {}, after each of which the predictions start again\n{}",
                        counted(*validation.flagged, "flagged step"), fits_table(validation, true));
  } else if (validation.flagged) {
    text += "\nNo step is flagged.\n";
  }
  return validation.detection ? text + detection_text(*validation.detection) : text;
}

Json validation_json(const Validation& validation) {
  Json fits = Json::array();
  for (const PredictionFit& column : validation.fits) {
    fits.push_back({{"horizon", json_or_null(column.horizon)},
                    {"unflagged", column.unflagged},
                    {"rows", column.rows},
                    {"fit", json_list(column.fit)},
                    {"hold", json_list(column.hold)},
                    {"rmse", json_list(column.rmse)}});
  }
  return {{"states", validation.states},
          {"first_row", validation.rows.begin},
          {"rows", validation.rows.size()},
          {"flagged", json_or_null(validation.flagged)},
          {"fits", fits},
          {"detection", validation.detection ? detection_json(*validation.detection) : Json()}};
}

std::string to_json(const Validation& validation) { return dump_json(validation_json(validation)); }

}  // namespace robsid
