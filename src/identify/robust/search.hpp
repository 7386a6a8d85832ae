#pragma once

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The best set of steps that agrees with its own fit, among those that grow from several starts.
/// The steps must be in memory. If enough of them are trusted, those are the only start.
Trial search(const StepSet& steps);

}  // namespace robsid::robust
