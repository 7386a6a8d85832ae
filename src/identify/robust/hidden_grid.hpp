#pragma once

// A coarse reading to which something smooth was added repeats no value. Between its jumps it is
// that smooth signal, which a model fits without noise if it calls every jump a push.

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// For each state, the quantum of such a grid in standard units, or 0. The trial's law must leave
/// the state at about the level that it has, and fail at jumps of one size in both directions.
/// Unlike under an attack of one size, the state must then have no dynamics or noise at all, or
/// else answer the inputs through those jumps alone. The steps must be in memory.
Vector hidden_quanta(const StepSet& steps, const Trial& trial);

}  // namespace robsid::robust
