#pragma once

#include "solve/search.hpp"

namespace robsid {

/// The feasible dual point that a candidate stands for, T by n: it is made orthogonal to the
/// regressors and scaled into the unit ball. The steps must be in this process.
Matrix feasible_dual(const Problem& problem, const DualCandidate& candidate, Context& context);

}  // namespace robsid
