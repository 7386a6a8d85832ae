#pragma once

#include <vector>

#include "core/context.hpp"
#include "robsid/model.hpp"
#include "robsid/signals.hpp"

namespace robsid {

/// Predictor::predict_ahead() for a model with lags. The steps are multiplied out beforehand, so a
/// row costs O(n (n lags + m (horizon + input_lags))).
Signals lags_ahead(const Model& model, const Signals& log, const std::vector<Range>& steps,
                   Index horizon, Context& context);

}  // namespace robsid
