#pragma once

#include "core/steps.hpp"
#include "robsid/fit.hpp"

namespace robsid {

/// Whether the options leave the fit to choose among all kinds of model.
bool is_open(const FitOptions& options);
bool wants_state_space(const FitOptions& options);
bool chooses_delay(const FitOptions& options);
/// What `direct` and `stable` come to under the other options; never kDefault.
Choice direct_choice(const FitOptions& options);
Choice stable_choice(const FitOptions& options);
/// Whether any part of the structure is left to the log, or it is one in state space.
bool needs_contest(const FitOptions& options);

/// Throws InputError if the options ask for a structure that the method or the constraints rule
/// out.
void require_compatible(const FitOptions& options);

/// How far back a step may reach under `options`, whichever lags are chosen.
Index longest_history(const FitOptions& options);

/// The structure that the options ask for. Throws InputError if one is out of range.
Structure checked_structure(const Dataset& dataset, const FitOptions& options);

/// `options`, asking for `structure`.
FitOptions with_structure(const Structure& structure, FitOptions options);

struct TooFewSteps : InputError {
  using InputError::InputError;
};

/// Throws TooFewSteps, naming the cause, if the steps are too few to tell a fit from interpolation.
void require_enough_steps(const Dataset& dataset, const Structure& structure,
                          const UsableSteps& steps);

}  // namespace robsid
