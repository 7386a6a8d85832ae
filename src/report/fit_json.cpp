#include "io/json.hpp"
#include "io/model_json.hpp"
#include "report/largest_steps.hpp"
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
  for (const auto* notices : {&fit.dataset.notices, &fit.notices}) {
    for (const Notice& notice : *notices) {
      list.push_back(
          {{"kind", notice.kind}, {"message", notice.message}, {"columns", notice.columns}});
    }
  }
  return list;
}

Json largest_steps_json(const Fit& fit, int threads) {
  Json list = Json::array();
  for (const LargeStep& step : largest_steps(fit, threads)) {
    list.push_back({{"row", step.row},
                    {"at", row_label(fit.dataset, step.row)},
                    {"norm", step.norm},
                    {"channel", fit.model.states[step.channel]},
                    {"value", step.value}});
  }
  return list;
}

}  // namespace

std::string to_json(const Fit& fit, int threads) {
  const bool has_model = converged(fit.status);
  Json object = {{"model", has_model ? model_json(fit.model) : Json()},
                 {"method", to_string(fit.method)},
                 {"status", to_string(fit.status)},
                 {"objective", fit.objective},
                 {"lower_bound", fit.lower_bound},
                 {"iterations", fit.iterations},
                 {"steps", fit.steps},
                 {"missing_steps", fit.missing_steps},
                 {"log", log_json(fit.dataset)},
                 {"notices", notices_json(fit)}};
  if (has_model) object["largest_disturbances"] = largest_steps_json(fit, threads);
  return dump_json(object);
}

}  // namespace robsid
