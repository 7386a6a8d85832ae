#pragma once

#include "robsid/simulate.hpp"

namespace robsid {

/// Which of `options.steps` steps are attacked.
Mask attack_times(const SimulateOptions& options);

}  // namespace robsid
