#pragma once

#include <string_view>

#include "robsid/model.hpp"

namespace robsid {

/// Whether a model is the paper's regression x[t+1] = [A B offset] z[t], with any lags and delays.
inline bool has_lags_only(const Structure& structure) {
  return structure.kind() == ModelKind::kLags && !structure.direct;
}

/// Throws InputError unless has_lags_only(), naming `use` and the option that gives such a model.
void require_lags_only(const Structure& structure, std::string_view use);

/// The size of a detector's `centre`: the regressors of a model with lags, and none in state space.
Index detector_regressors(const Model& model);

}  // namespace robsid
