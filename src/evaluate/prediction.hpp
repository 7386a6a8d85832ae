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

/// Each row from the readings up to `horizon` steps before it.
Signals predict_ahead(const Model& model, const Dataset& log, const std::vector<Range>& steps,
                      Index horizon, Context& context);

/// Each stretch from the readings at its beginning, and then from the inputs alone.
Signals run_free(const Model& model, const Dataset& log, const std::vector<Range>& steps,
                 Context& context);

void require_horizon(Index horizon);

}  // namespace robsid
