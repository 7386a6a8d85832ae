#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// What happens at an attacked step. g is a fresh standard Gaussian value per state.
enum class Attack : std::uint8_t {
  kGaussian,  ///< d = size g, as in the paper's Section VIII.
  kOneSided,  ///< d = size |g|, which does not average out.
  kFeedback,  ///< d = P x + Q u, as in the paper's Assumption 3.
  kBurst,     ///< d = size g is held over consecutive steps.
  kSensor,    ///< The plant is untouched, and the reading of one state is off by size g.
};

/// "gaussian", "one-sided", "feedback", "burst" or "sensor".
std::string_view to_string(Attack attack);
/// Throws InputError, listing the names, if `name` is none of them.
Attack parse_attack(std::string_view name);

struct SimulateOptions {
  Index steps = 200;  ///< The log has this many rows after those that start the lags.
  Attack attack = Attack::kGaussian;
  double share = 0.3;  ///< The chance of an attack at each step; for bursts, their share.
  std::optional<Index> attacks{};       ///< An exact number of attacked steps, in place of `share`.
  double size = 10;                     ///< The standard deviation of an attack.
  std::optional<Index> burst_length{};  ///< By default all attacked steps make one burst.
  /// [P Q] of a feedback attack, shaped as [A B]. By default -1.5 [A B]: the attacked plant then
  /// answers in reverse, at half strength.
  Matrix feedback{};
  double noise = 0;       ///< The standard deviation of the Gaussian noise in every step's d.
  double input_size = 1;  ///< The standard deviation of the Gaussian inputs.
  std::uint64_t seed = 0;
  Progress progress{};
};

/// A log and its truth. Row t stands for the step that ends at row t.
struct Simulation {
  Dataset dataset{};
  Model truth{};
  Mask attacked{};  ///< Per row: whether its step, or for a sensor attack its reading, was hit.
  Matrix disturbances{};  ///< The true d per row, noise included; NaN where no step ends.
};

/// The plant of the paper's Section VIII: A = P diag(l) P^-1, with Gaussian P and each l uniform
/// between 0 and 1. B is Gaussian, and there is no offset.
Model paper_system(Index states, Index inputs = 0, std::uint64_t seed = 0);

/// Runs `model` from Gaussian first states under Gaussian inputs, noise and attacks. In state
/// space d takes the place of the innovation e: it moves the reading at once, and the states by K
/// d.
///
/// A seed gives the same bits on any platform. Inputs, noise, attack times and attacks each have a
/// random stream of their own, so changing one leaves the others as they were; with attacks drawn
/// by `share`, bursts aside, a longer log begins with the shorter one.
/// Throws InputError if an option is out of range, if the states overflow, or for a feedback attack
/// on a model in state space or with a direct term.
Simulation simulate(const Model& model, const SimulateOptions& options = {});

/// The [P Q] that a feedback attack on `model` uses.
Matrix feedback_gains(const Model& model, const SimulateOptions& options);

/// The truth as JSON: "model", which load_model() reads, and "attacked", the rows from 0.
std::string to_json(const Simulation& simulation);

}  // namespace robsid
