#include "model/predictor.hpp"

#include "model/lag_predictor.hpp"

namespace robsid {

std::unique_ptr<Predictor> make_predictor(const Model& model) { return make_lag_predictor(model); }

}  // namespace robsid
