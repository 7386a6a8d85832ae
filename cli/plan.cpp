#include "robsid/plan.hpp"

#include <memory>

#include "commands.hpp"
#include "plant_flags.hpp"

namespace robsid::cli {
namespace {

struct PlanArguments {
  PlantFlags plant{};
  PlanOptions options{};
  std::string method{to_string(PlanOptions().method)};
  bool json = false;
};

ExitStatus run_plan(const PlanArguments& given, Session& session) {
  const Model plant = chosen_plant(given.plant);
  PlanOptions options = given.options;
  options.simulation = simulate_options(given.plant, plant);
  options.method = parse_method(given.method);
  options.progress = session.progress();
  const Plan result = plan(plant, options);
  session.print(given.json ? to_json(result) : to_text(result));
  return kDone;
}

}  // namespace

Command plan_command() {
  const auto given = std::make_shared<PlanArguments>();
  PlanOptions& options = given->options;
  std::vector<Flag> flags = {
      {"--steps", &options.steps, "LIST", "The log lengths (default: six that suit the plant)"},
      {"--input-sizes", &options.input_sizes, "LIST",
       "The inputs' standard deviations (default: 0.1,1,10)"},
      {"--method", &given->method, "M", "As for fit (default: " + given->method + ")"},
      {"--trials", &options.trials, "N", "Simulated logs per length and size (default: 50)"},
      {"--tolerance", &options.tolerance, "E",
       "The relative error that counts as recovery (default: 1e-6, or 0.05 with noise)"},
      {"--confidence", &options.confidence, "P", "Of the theory (default: 0.95)"},
      {"--json", &given->json, "", "Print one JSON object in place of the tables"},
      {"--threads", &options.threads, "N", "Default: all cores"}};
  add_plant_flags(flags, given->plant);
  return {.name = "plan",
          .summary = "Find how long a log, and how large an input, recovery needs",
          .flags = flags,
          .run = [given](Session& session) { return run_plan(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid plan --model model.json --share 0.1 --noise 0.05 --input-sizes 0.5,2\n"
              "  robsid plan --model model.json --attack feedback --attacks 10 --noise 0.05"};
}

}  // namespace robsid::cli
