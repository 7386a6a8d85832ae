#pragma once

#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// The share of healthy steps that may raise an alarm, unless the user sets another.
inline constexpr double kFalseAlarmRate = 1e-3;
/// The largest rate that can be set.
inline constexpr double kMaxFalseAlarmRate = 0.1;

/// The upper tail of a test on healthy steps: it exceeds `base - slope log(rate)` at that rate.
struct Tail {
  double base = 0;
  double slope = 0;
};

/// A column that never moved in the training log.
struct ConstantColumn {
  Index column = 0;  ///< Among the states and then the inputs.
  double value = 0;
};

/// What healthy steps look like, as calibrated on held-out parts of a training log. With d the
/// disturbance of a step and z its regressors, in the order of [A B D offset] (none in state
/// space), let
///
///     e = whiten d,   q = leverage (z - centre).
///
/// The spike test is |e|^2 / (1 + |q|^2). The drift test is |drift e|^2 / (1 / window + |q|^2) for
/// the means of e and q over the last `window` steps.
struct Detector {
  double false_alarm_rate = kFalseAlarmRate;  ///< Shared evenly by the two tests.
  Vector noise{};                             ///< The standard deviation of each channel of d.
  Matrix whiten{};
  Vector centre{};
  Matrix leverage{};
  Index window = 1;
  Matrix drift{};
  Tail spike_tail{};
  Tail drift_tail{};
  std::vector<ConstantColumn> constants{};
};

/// Throws InputError unless `rate` is above 0 and at most kMaxFalseAlarmRate.
void require_false_alarm_rate(double rate);

}  // namespace robsid
