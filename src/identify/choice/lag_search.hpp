#pragma once

#include <optional>
#include <vector>

#include "core/context.hpp"
#include "identify/choice/criterion.hpp"
#include "identify/choice/scaling.hpp"

namespace robsid::choice {

/// Scores a robust regression for each structure in turn, until they stop getting better or the
/// records cannot afford them. The first is always scored.
std::vector<Score> search_lags(const std::vector<Structure>& structures, const Criterion& criterion,
                               Context& context);

/// The errors of a lag model in the log's units, on records: in a free run from the first state
/// that suits each run, or one step ahead.
Matrix lag_model_errors(const Model& model, const Scaling& scaling,
                        const subspace::Records& records, bool free_run);

}  // namespace robsid::choice
