#pragma once

// The ways of advancing a Search. Each offers it points and bounds, and returns when it is solved
// or when the stage is no longer the right one.

#include "solve/search.hpp"

namespace robsid {

/// Reweighted least squares with Anderson acceleration: the cheapest passes, and all that most
/// logs need. It gives up when it expects to need more than `patience` further passes.
void reweight(Search& search, double patience);

/// Guesses that the steps whose residuals at `coef` are within `limit` are exact, and fits them by
/// least squares. Where they are, that is the answer to rounding error, and it is proved at once.
void fit_exact_steps(Search& search, Matrix coef, double limit);

/// Newton's method on ever less smoothed norms. It keeps nothing per step, so it suits any log.
void follow_smoothing_path(Search& search);

}  // namespace robsid
