#pragma once

// A long, mild fault bends a model until each of its steps passes. It shows in the mean distance
// under a model of the other stretches.

#include <optional>
#include <vector>

#include "evaluate/alarm_limits.hpp"
#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// For each step, the mean distance of the kWindow `passed` steps around it, as a multiple of the
/// limit. It is above 1 inside an episode, and 0 for trusted steps.
std::vector<float> levels(const StepSet& steps, const Trial& trial, const Marks& passed);

/// The `passed` steps that lie well clear of all episodes. The first steps of one would bend the
/// model towards the rest.
Marks calm_steps(const StepSet& steps, const std::vector<float>& levels, Marks passed);

/// The fit of those of `best`'s steps that lie in no episode. Empty if all of them do so.
/// Its law is meant for levels(), and may be a gauge that stresses a lasting push: learn from its
/// kept steps again for the model and the distances of single steps.
std::optional<Trial> without_episodes(const StepSet& steps, const Trial& best);

}  // namespace robsid::robust
