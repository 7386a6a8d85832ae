#pragma once

#include <vector>

#include "robsid/fit.hpp"

namespace robsid {

struct LargeStep {
  Index row = 0;      ///< Where the step ends.
  double norm = 0;    ///< Of its disturbance.
  Index channel = 0;  ///< The state with the largest part of it.
  double value = 0;   ///< That part.
};

/// The ten steps with the largest disturbances, the largest first.
std::vector<LargeStep> largest_steps(const Fit& fit, int threads);

}  // namespace robsid
