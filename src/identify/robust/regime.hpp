#pragma once

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// Whether `narrow` is no more than the quiet operating range of the plant that `wide` fits, as
/// where a state sits near a physical limit and has no noise there. The steps that only `wide`
/// keeps must be noisier in a minority of the states, under any model, and the inputs must tell
/// when they come. The steps must be in memory.
bool is_quiet_regime(const StepSet& steps, const Trial& narrow, const Trial& wide);

}  // namespace robsid::robust
