#pragma once

#include <optional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The stretches of the kept steps for which an offset of their own explains the most, if that is
/// far beyond the wandering of the residuals that it leaves. It takes one pass, and no refit.
/// The steps must be in memory, and the trial's law must be least squares on the kept ones.
std::optional<Marks> find_push(const StepSet& steps, const Trial& trial);

}  // namespace robsid::robust
