#pragma once

#include "identify/robust/healthy_sample.hpp"
#include "robsid/detector.hpp"

namespace robsid::robust {

/// The detector for `law`, in the log's own units. Its limits come from how the kept steps score
/// under models that were fitted without their quarter of the log, and are never below the limits
/// for Gaussian noise.
Detector calibrate(const Problem& problem, const HealthySample& sample, const Law& law);

}  // namespace robsid::robust
