#pragma once

#include "model/predictor.hpp"

namespace robsid {

/// The rows that a Kalman filter is given to settle in, beyond the dead time, where it starts in
/// the midst of a log.
inline constexpr Index kSettlingRows = 512;

/// For a state-space model. A step needs one reading, and the dead time's rows before it.
std::unique_ptr<Predictor> make_state_space_predictor(const Model& model);

}  // namespace robsid
