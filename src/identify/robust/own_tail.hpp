#pragma once

// A plant that switches or is far from linear leaves large residuals of its own. Dropping those
// steps would make a healthy log's model worse than that of least squares.

#include <vector>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The distance up to which failing steps are the plant's own, or 0 if none are. They must
/// - be all there is up to a gap,
/// - raise the noise only mildly,
/// - pull the coefficients the same way, where attacks that ignore the state would cancel, and
/// - for the most part be neither bad readings nor parts of bursts and episodes.
/// The steps must be in memory, and `level` is as from levels().
double own_tail_reach(const StepSet& steps, const Trial& trial, const std::vector<float>& level);

/// The kept steps, and the others within `reach`.
Marks with_tail(const StepSet& steps, const Trial& trial, const std::vector<float>& level,
                double reach);

}  // namespace robsid::robust
