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
void fit_exact_steps(Search& search, const Matrix& coef, double limit);
/// The same, but on a long log the steps come from a sample, which may miss a rare input.
void fit_exact_sample(Search& search, const Matrix& coef, double limit);

/// The most values of a selection that the stages bring into memory by choice.
inline constexpr Index kMostSelectedValues = 2'500'000;

/// An interior-point method on all steps in memory, which needs the fewest iterations. It
/// starts from the best point, as if each residual were still uncertain by `doubt`.
void run_interior_point(Search& search, double doubt);

/// For one target on a long log, near the minimum: solves the `wanted` or so steps whose residuals
/// at `coef` are within `limit` exactly, and lets all others keep their signs.
void solve_band(Search& search, const Matrix& coef, double limit, Index wanted);

/// Newton's method on ever less smoothed norms. It keeps nothing per step, so it suits any log.
void follow_smoothing_path(Search& search);
/// The same with a StepHessian, for a log that it suits.
void follow_path_by_steps(Search& search);

}  // namespace robsid
