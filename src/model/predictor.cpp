#include "model/predictor.hpp"

#include "model/lag_predictor.hpp"
#include "model/state_space_predictor.hpp"

namespace robsid {

std::unique_ptr<Predictor> make_predictor(const Model& model) {
  return model.structure.kind() == ModelKind::kLags ? make_lag_predictor(model)
                                                    : make_state_space_predictor(model);
}

}  // namespace robsid
