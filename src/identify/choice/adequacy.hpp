#pragma once

#include <cstdint>

#include "robsid/fit.hpp"

namespace robsid::choice {

enum class Adequacy : std::uint8_t {
  kAdequate,
  kFlagsInDoubt,  ///< The inputs seem to explain the flagged steps, as after a dead time.
  kInadequate,    ///< The healthy residuals can be foretold, or a sensor is held or coarse.
};

/// Whether a sample gives reason to look beyond a robust fit with one lag. `scores` are the fit's.
/// It costs two small regressions.
Adequacy judge_adequacy(const Fit& fit, const Dataset& sample, const Vector& scores);

}  // namespace robsid::choice
