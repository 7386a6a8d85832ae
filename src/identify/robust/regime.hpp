#pragma once

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// One row: the coefficients that predict 1 on the kept steps of a set in memory, or come nearest.
Matrix constant_coefficients(const StepSet& steps, const Trial& trial);

/// The newest inputs of the marked steps of a set in memory, a row per step, in standard units.
Matrix inputs_at(const StepSet& steps, const Marks& marks);

/// The share of the variance of `marks` over the `among` steps that the inputs explain.
double explained_by_inputs(const StepSet& steps, const Marks& marks, const Marks& among);

/// Whether `narrow` is no more than the quiet operating range of the plant that `wide` fits, as
/// where a state sits near a physical limit and has no noise there. The steps that only `wide`
/// keeps must be noisier in a minority of the states, under any model, and the inputs must tell
/// when they come. The steps must be in memory.
bool is_quiet_regime(const StepSet& steps, const Trial& narrow, const Trial& wide);

}  // namespace robsid::robust
