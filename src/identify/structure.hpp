#pragma once

#include "core/steps.hpp"
#include "robsid/fit.hpp"

namespace robsid {

inline constexpr Index kMostChosenLags = 20;

/// How far back a step may reach under `options`, whichever lags are chosen.
Index longest_history(const FitOptions& options);

/// The structure that the options ask for. Throws InputError if one is out of range.
Structure checked_structure(const Dataset& dataset, const FitOptions& options);

/// `options`, asking for `structure`.
FitOptions with_structure(const Structure& structure, FitOptions options);

/// Throws InputError, naming the cause, if the steps are too few to tell a fit from interpolation.
void require_enough_steps(const Dataset& dataset, const Structure& structure,
                          const UsableSteps& steps);

}  // namespace robsid
