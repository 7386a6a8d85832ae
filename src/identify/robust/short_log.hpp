#pragma once

// A short log shows a plant at few operating points, and a model of some of them fails at the
// others. Those steps look attacked, and are the ones that the model can least do without.

#include <optional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The fit with the steps that `trial` dropped, if the log is short and fitting them adds little
/// noise, and if their failure has an innocent cause:
/// - the inputs had left the range that the kept steps show,
/// - the kept steps do not follow one linear model with white noise either, or
/// - the steps per coefficient are so few that each is worth more than it harms.
/// The steps must be in memory, unless they are too many to be a short log.
std::optional<Trial> spared_in_short_log(const StepSet& steps, const Trial& trial);

}  // namespace robsid::robust
