#include "plant_flags.hpp"

#include "robsid/errors.hpp"
#include "robsid/model_file.hpp"

namespace robsid::cli {
namespace {

Matrix listed_feedback(const std::vector<double>& entries, const Model& plant) {
  if (entries.empty()) return {};
  const Index cols = plant.A.cols() + plant.B.cols();
  if (std::ssize(entries) != plant.A.rows() * cols) {
    throw InputError("--feedback has " + std::to_string(entries.size()) +
                     " numbers, but [A B] has " + std::to_string(plant.A.rows() * cols));
  }
  return Eigen::Map<const Matrix>(entries.data(), plant.A.rows(), cols);
}

}  // namespace

void add_plant_flags(std::vector<Flag>& flags, PlantFlags& given) {
  SimulateOptions& options = given.options;
  flags.push_back({"--seed", &given.seed, "N", "Gives the same log on any platform (default: 0)"});
  add_group(flags, "Plant (by default the random one of the paper's Section VIII)",
            {{"--model", &given.model, "MODEL.json", "Simulate this model"},
             {"--states", &given.states, "N", "States of the random plant (default: 10)"},
             {"--inputs", &given.inputs, "M", "Inputs of the random plant (default: 0)"},
             {"--noise", &options.noise, "S", "The noise's standard deviation (default: 0)"}});
  add_group(
      flags, "Attacks",
      {{"--attack", &given.attack, "KIND",
        "gaussian (default), one-sided, feedback, burst or sensor"},
       {"--share", &options.share, "P", "The share of attacked steps (default: 0.3)"},
       {"--attacks", &options.attacks, "K", "An exact number of them, in place of --share"},
       {"--size", &options.size, "S", "An attack's standard deviation (default: 10)"},
       {"--burst-length", &options.burst_length, "K", "Steps per burst (default: one burst)"},
       {"--feedback", &given.feedback, "NUMBERS", "[P Q], row by row (default: -1.5 [A B])"}});
}

Model chosen_plant(const PlantFlags& given) {
  if (given.model.empty()) {
    return paper_system(given.states.value_or(10), given.inputs.value_or(0), given.seed);
  }
  if (given.states || given.inputs) {
    throw InputError("--states and --inputs size a random plant, so they cannot go with --model");
  }
  return load_model(given.model);
}

SimulateOptions simulate_options(const PlantFlags& given, const Model& plant) {
  if (given.seed < 0) throw InputError("--seed must not be negative");
  SimulateOptions options = given.options;
  options.attack = parse_attack(given.attack);
  options.feedback = listed_feedback(given.feedback, plant);
  options.seed = given.seed;
  return options;
}

}  // namespace robsid::cli
