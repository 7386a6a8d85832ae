#pragma once

#include <cmath>
#include <vector>

#include "robsid/detector.hpp"

namespace robsid {

/// Steps in the tests for lasting faults.
inline constexpr Index kWindow = 25;

/// The two tests of a Detector on healthy steps. The drift test still lacks its whitening.
struct HealthyTests {
  std::vector<double> spikes;
  Matrix means;  ///< A row per step: the window's mean residual over its expected error.
};

/// Sets the detector's `drift` and its tails. The limits are never below those for Gaussian noise
/// whose covariance was estimated with these degrees of freedom.
void set_alarm_limits(Detector& detector, HealthyTests tests, double spike_freedom,
                      double drift_freedom);

/// The limit of one of the two tests, for a false-alarm `rate` that they share.
inline double limit_at(const Tail& tail, double rate) {
  return tail.base - tail.slope * std::log(rate / 2);
}

}  // namespace robsid
