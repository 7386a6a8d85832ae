#pragma once

// A plant that switches or is far from linear leaves large residuals of its own, and so does a
// coarse reading whose grid is hidden. Dropping those steps would make the model worse than that of
// least squares.

#include <optional>
#include <vector>

#include "identify/robust/tail_reach.hpp"

namespace robsid::robust {

/// How far the failing steps are the plant's own; empty if none are. They must
/// - stand apart from the other failing steps,
/// - raise the noise only mildly and pull the coefficients the same way, where attacks that ignore
///   the state would cancel, or else be the jumps of a staircase, and
/// - for the most part be neither bad readings nor parts of lasting faults.
/// The steps must be in memory, and `level` is as from levels().
std::optional<Reach> own_tail(const StepSet& steps, const Trial& trial,
                              const std::vector<float>& level);

}  // namespace robsid::robust
