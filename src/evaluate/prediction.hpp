#pragma once

#include <vector>

#include "core/context.hpp"
#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

// `steps` are the stretches of rows at which a step may end. No prediction reaches across their
// bounds, and what is not predicted is NaN.

/// What is left of `steps` from `first_row` on, and without the flagged rows if those are given.
std::vector<Range> remaining_steps(const std::vector<Range>& steps, Index first_row,
                                   const Mask* flagged);

/// Each row from the states `horizon` steps before it. The steps are multiplied out beforehand, so
/// a row costs O(n (n lags + m (horizon + input_lags))).
Signals predict_ahead(const Model& model, const Signals& log, const std::vector<Range>& steps,
                      Index horizon, Context& context);

/// Each row from the rows predicted before it, or from the readings where those are NaN.
Signals run_free(const Model& model, const Signals& log, const std::vector<Range>& steps,
                 Context& context);

void require_horizon(Index horizon);

}  // namespace robsid
