#pragma once

#include <vector>

#include "identify/subspace/arx.hpp"

namespace robsid::choice {

/// The inputs that answer the outputs, as a controller's do. `arx` must have no delays.
std::vector<Index> inputs_under_feedback(subspace::Arx& arx);

/// The inputs whose present values tell something of the outputs that the past does not.
std::vector<Index> inputs_acting_at_once(const subspace::Arx& arx);

}  // namespace robsid::choice
