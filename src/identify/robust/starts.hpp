#pragma once

// Sets of steps that are likely to be healthy, for the search to grow. The steps must be in memory.

#include <optional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The quarter of all steps that best agree with a rough, robust fit of `stretch`.
Trial tight_start(const StepSet& steps, Range stretch);

/// The short window within `stretch` that least squares fits best. It can fall between bursts that
/// every long stretch meets. Empty if no window has enough steps.
std::optional<Trial> window_start(const StepSet& steps, Range stretch);

}  // namespace robsid::robust
