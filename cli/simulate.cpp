#include "robsid/simulate.hpp"

#include <array>
#include <memory>

#include "commands.hpp"
#include "csv_output.hpp"
#include "robsid/errors.hpp"
#include "robsid/files.hpp"
#include "robsid/model_file.hpp"

namespace robsid::cli {
namespace {

struct SimulateArguments {
  std::string model{};
  std::optional<Index> states{};
  std::optional<Index> inputs{};
  SimulateOptions options{};
  std::string attack = "gaussian";
  std::vector<double> feedback{};
  Index seed = 0;
  bool labels = false;
  std::string output{};
  std::string truth{};
};

Model chosen_plant(const SimulateArguments& given) {
  if (given.model.empty()) {
    return paper_system(given.states.value_or(10), given.inputs.value_or(0), given.seed);
  }
  if (given.states || given.inputs) {
    throw InputError("--states and --inputs size a random plant, so they cannot go with --model");
  }
  return load_model(given.model);
}

Matrix feedback_gains(const std::vector<double>& entries, const Model& plant) {
  if (entries.empty()) return {};
  const Index cols = plant.A.cols() + plant.B.cols();
  if (std::ssize(entries) != plant.A.rows() * cols) {
    throw InputError("--feedback has " + std::to_string(entries.size()) +
                     " numbers, but [A B] has " + std::to_string(plant.A.rows() * cols));
  }
  return Eigen::Map<const Matrix>(entries.data(), plant.A.rows(), cols);
}

ExitStatus run_simulate(const SimulateArguments& given, Session& session) {
  if (given.seed < 0) throw InputError("--seed must not be negative");
  if (given.truth == "-") throw InputError("--truth needs a file");
  check_outputs(std::array{given.output, given.truth}, std::array{given.model});
  const Model plant = chosen_plant(given);
  SimulateOptions options = given.options;
  options.attack = parse_attack(given.attack);
  options.feedback = feedback_gains(given.feedback, plant);
  options.seed = given.seed;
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
  SimulateOptions& options = given->options;
  std::vector<Flag> flags = {
      {"-o,--output", &given->output, "LOG.csv", "Save the log in place of printing it"},
      {"--truth", &given->truth, "TRUTH.json", "Save the plant and the attacked rows"},
      {"--labels", &given->labels, "", "Add a column \"attacked\" to the log"},
      {"--steps", &options.steps, "T", "How many steps (default: 200)"},
      {"--seed", &given->seed, "N", "Gives the same log on any platform (default: 0)"}};
  add_group(
      flags, "Plant (by default the random one of the paper's Section VIII)",
      {{"--model", &given->model, "MODEL.json", "Simulate this model"},
       {"--states", &given->states, "N", "States of the random plant (default: 10)"},
       {"--inputs", &given->inputs, "M", "Inputs of the random plant (default: 0)"},
       {"--input-size", &options.input_size, "S", "The inputs' standard deviation (default: 1)"},
       {"--noise", &options.noise, "S", "The noise's standard deviation (default: 0)"}});
  add_group(
      flags, "Attacks",
      {{"--attack", &given->attack, "KIND",
        "gaussian (default), one-sided, feedback, burst or sensor"},
       {"--share", &options.share, "P", "The share of attacked steps (default: 0.3)"},
       {"--attacks", &options.attacks, "K", "An exact number of them, in place of --share"},
       {"--size", &options.size, "S", "An attack's standard deviation (default: 10)"},
       {"--burst-length", &options.burst_length, "K", "Steps per burst (default: one burst)"},
       {"--feedback", &given->feedback, "NUMBERS", "[P Q], row by row (default: -1.5 [A B])"}});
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
