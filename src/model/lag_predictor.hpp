#pragma once

#include "model/predictor.hpp"

namespace robsid {

/// For a model with lags. A step needs all the values that it uses, and takes them as they are.
std::unique_ptr<Predictor> make_lag_predictor(const Model& model);

}  // namespace robsid
