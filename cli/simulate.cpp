#include "robsid/simulate.hpp"

#include <array>
#include <memory>

#include "commands.hpp"
#include "csv_output.hpp"
#include "plant_flags.hpp"
#include "robsid/errors.hpp"
#include "robsid/files.hpp"

namespace robsid::cli {
namespace {

struct SimulateArguments {
  PlantFlags plant{};
  bool labels = false;
  std::string output{};
  std::string truth{};
};

ExitStatus run_simulate(const SimulateArguments& given, Session& session) {
  if (given.truth == "-") throw InputError("--truth needs a file");
  check_outputs(std::array{given.output, given.truth}, std::array{given.plant.model});
  const Model plant = chosen_plant(given.plant);
  SimulateOptions options = simulate_options(given.plant, plant);
  options.progress = session.progress();
  const Simulation simulation = simulate(plant, options);

  std::vector<CsvColumn> columns = csv_columns(simulation.dataset);
  Vector labels;
  if (given.labels) {
    labels = simulation.attacked.cast<double>();
    columns.push_back({"attacked", labels});
  }
  if (!given.truth.empty()) write_file(given.truth, to_json(simulation));
  output_csv(given.output, simulation.dataset, columns, 0, session);
  return kDone;
}

}  // namespace

Command simulate_command() {
  const auto given = std::make_shared<SimulateArguments>();
  SimulateOptions& options = given->plant.options;
  std::vector<Flag> flags = {
      {"-o,--output", &given->output, "LOG.csv", "Save the log in place of printing it"},
      {"--truth", &given->truth, "TRUTH.json", "Save the plant and the attacked rows"},
      {"--labels", &given->labels, "", "Add a column \"attacked\" to the log"},
      {"--steps", &options.steps, "T", "How many steps (default: 200)"},
      {"--input-size", &options.input_size, "S", "The inputs' standard deviation (default: 1)"}};
  add_plant_flags(flags, given->plant);
  return {.name = "simulate",
          .summary = "Write a log of an attacked plant, and its truth",
          .flags = flags,
          .run = [given](Session& session) { return run_simulate(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid simulate --states 3 --inputs 1 --truth truth.json | robsid fit -\n"
              "  robsid simulate --model model.json --attack burst --share 0.1 -o log.csv"};
}

}  // namespace robsid::cli
