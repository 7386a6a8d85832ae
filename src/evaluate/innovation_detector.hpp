#pragma once

#include "robsid/detector.hpp"

namespace robsid {

/// The detector for a model whose innovations should have this `covariance`, from a sample of them
/// of which a third may be faulty. `white` has a row per step, in the order of time: the
/// standardised innovation times whitener(covariance), with NaN for a missing reading.
Detector detector_from_innovations(const Matrix& white, const Matrix& covariance);

}  // namespace robsid
