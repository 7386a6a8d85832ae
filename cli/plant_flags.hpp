#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "robsid/simulate.hpp"

namespace robsid::cli {

/// What every command that simulates asks for.
struct PlantFlags {
  std::string model{};
  std::optional<Index> states{};
  std::optional<Index> inputs{};
  SimulateOptions options{};
  std::string attack = "gaussian";
  std::vector<double> feedback{};
  Index seed = 0;
};

/// Adds the seed, the plant, its noise and the attacks.
void add_plant_flags(std::vector<Flag>& flags, PlantFlags& given);

/// These throw InputError if the flags disagree.
Model chosen_plant(const PlantFlags& given);
SimulateOptions simulate_options(const PlantFlags& given, const Model& plant);

}  // namespace robsid::cli
