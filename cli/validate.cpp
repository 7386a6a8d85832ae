#include "robsid/validate.hpp"

#include <memory>

#include "commands.hpp"
#include "model_flags.hpp"
#include "robsid/summary.hpp"

namespace robsid::cli {
namespace {

struct ValidateArguments {
  ModelFlags source{};
  Index horizon = ValidateOptions().horizon;
  std::string labels{};
  bool json = false;
};

ExitStatus run_validate(const ValidateArguments& given, Session& session) {
  const auto [model, log] = read_model_and_logs(given.source, session, given.labels);
  const Validation result = validate(model, log.dataset,
                                     {.horizon = given.horizon,
                                      .labels = log.labels,
                                      .threads = given.source.log.threads,
                                      .progress = session.progress()});
  session.print(given.json ? to_json(result) : summary(log.dataset) + '\n' + summary(result));
  return kDone;
}

}  // namespace

Command validate_command() {
  const auto given = std::make_shared<ValidateArguments>();
  std::vector<Flag> flags = {
      {"--horizon", &given->horizon, "K", "Steps of the middle prediction (default: 10)"},
      {"--labels", &given->labels, "COLUMN",
       "A column that is 0 where healthy, to judge the alarms"},
      {"--json", &given->json, "", "Print one JSON object in place of the tables"}};
  add_model_flags(flags, given->source);
  return {.name = "validate",
          .summary = "Test a model's predictions and alarms on other logs",
          .flags = flags,
          .run = [given](Session& session) { return run_validate(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid validate model.json tuesday.csv\n"
              "  robsid validate model.json faults*.csv --labels anomaly --json"};
}

}  // namespace robsid::cli
