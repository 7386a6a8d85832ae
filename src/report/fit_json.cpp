#include "io/json.hpp"
#include "io/model_json.hpp"
#include "report/model_text.hpp"
#include "report/validation.hpp"
#include "robsid/shifts.hpp"
#include "robsid/state_space.hpp"
#include "robsid/summary.hpp"

namespace robsid {
namespace {

Json log_json(const Dataset& dataset) {
  return {{"rows", dataset.signals.rows()},
          {"runs", dataset.runs.size()},
          {"gaps", dataset.time.gaps.size()},
          {"ignored", dataset.ignored}};
}

Json notices_json(const Fit& fit) {
  Json list = Json::array();
  for (const auto* notices : {&fit.notices, &fit.dataset.notices}) {
    for (const Notice& notice : *notices) {
      list.push_back(
          {{"kind", notice.kind}, {"message", notice.message}, {"columns", notice.columns}});
    }
  }
  return list;
}

Json events_json(const Fit& fit, int threads) {
  constexpr Index kMostEvents = 1'000;
  Json list = Json::array();
  for (const Event& event : events(fit, {kMostEvents, threads})) {
    list.push_back({{"start", event.start},
                    {"end", event.end},
                    {"from", row_label(fit.dataset, event.start)},
                    {"to", row_label(fit.dataset, event.end)},
                    {"peak", event.peak},
                    {"channels", event.channels},
                    {"kind", to_string(event.kind)}});
  }
  return list;
}

Json shifts_json(const Fit& fit, int threads) {
  Json list = Json::array();
  for (const Shift& shift : shifts(fit.model, fit.dataset, threads)) {
    list.push_back({{"start", shift.start},
                    {"end", shift.end},
                    {"from", row_label(fit.dataset, shift.start)},
                    {"to", row_label(fit.dataset, shift.end)},
                    {"channel", shift.channel},
                    {"usual", shift.usual},
                    {"level", shift.level},
                    {"strength", shift.strength}});
  }
  return list;
}

Json standard_errors_json(const Fit& fit) {
  const Matrix& errors = fit.findings->standard_errors;
  if (errors.size() == 0) return {};
  const Model& model = fit.model;
  Json parts = {
      {"A", json_rows(errors.leftCols(model.A.cols()))},
      {"B", json_rows(errors.middleCols(model.A.cols(), model.B.cols()))},
      {"offset", json_list(model.structure.offset ? Vector(errors.rightCols(1)) : model.offset)}};
  if (model.structure.direct) {
    parts["D"] = json_rows(errors.middleCols(model.A.cols() + model.B.cols(), model.D.cols()));
  }
  return parts;
}

Json selection_json(const std::optional<Selection>& selection) {
  if (!selection) return {};
  Json candidates = Json::array();
  for (const Candidate& candidate : selection->candidates) {
    candidates.push_back(structure_json(candidate.structure));
    candidates.back().update({{"error", candidate.error}, {"chosen", candidate.chosen}});
  }
  return {{"free_run", selection->free_run},
          {"feedback", selection->feedback},
          {"held_out_fit", json_list(selection->held_out_fit)},
          {"candidates", candidates}};
}

Json responses_json(const Model& model) {
  Json list = Json::array();
  for (const PathResponse& path : affordable_responses(model)) {
    list.push_back({{"output", model.states[path.output]},
                    {"input", model.inputs[path.input]},
                    {"shape", to_string(path.shape)},
                    {"gain", path.gain},
                    {"time_constant", path.time_constant},
                    {"dead_time", path.dead_time}});
  }
  return list;
}

/// Null where the poles would take far longer than the fit.
Json dynamics_json(const Model& model) {
  constexpr Index kMostPoles = 200;
  if (model.A.cols() > kMostPoles) return {};
  Json list = Json::array();
  for (const std::complex<double>& pole : poles(model)) list.push_back({pole.real(), pole.imag()});
  return {{"poles", list},
          {"time_constants", json_list(time_constants(model))},
          {"gains", json_rows(steady_state_gains(model))},
          {"responses", responses_json(model)}};
}

}  // namespace

std::string to_json(const Fit& fit, int threads, const std::optional<Validation>& holdout) {
  const bool has_model = converged(fit.status);
  const Fit assessed = has_model ? assess(fit, {.threads = threads}) : fit;
  Json object = {{"model", has_model ? model_json(assessed.model) : Json()},
                 {"method", to_string(fit.method)},
                 {"status", to_string(fit.status)},
                 {"objective", fit.objective},
                 {"lower_bound", fit.lower_bound},
                 {"iterations", fit.iterations},
                 {"steps", fit.steps},
                 {"missing_steps", fit.missing_steps},
                 {"log", log_json(fit.dataset)},
                 {"notices", notices_json(assessed)}};
  if (has_model) {
    object["selection"] = selection_json(fit.selection);
    object["standard_errors"] = standard_errors_json(assessed);
    object["dynamics"] = dynamics_json(fit.model);
    object["flagged_steps"] = assessed.findings->flagged_steps;
    object["event_count"] = event_count(assessed);
    object["events"] = events_json(assessed, threads);
    object["shifts"] = shifts_json(fit, threads);
  }
  if (holdout) object["holdout"] = validation_json(*holdout);
  return dump_json(object);
}

}  // namespace robsid
