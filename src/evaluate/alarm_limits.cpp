#include "evaluate/alarm_limits.hpp"

#include <algorithm>
#include <utility>

#include "core/gaussian.hpp"
#include "core/linalg.hpp"
#include "core/ranked.hpp"

namespace robsid {
namespace {

/// A line through two points of the tail. Where the values are too few to show the far one, it
/// follows from their mean excess over the near one.
Tail fit_tail(std::vector<double> values, double channels, double freedom) {
  constexpr double kNear = kMaxFalseAlarmRate / 2;
  constexpr double kFar = kFalseAlarmRate / 2;
  const double span = std::log(kNear / kFar);
  const double shoulder = quantile(values, 1 - kNear);
  double excess = 0;
  for (const double value : values) excess += std::max(value - shoulder, 0.0);
  excess /= kNear * static_cast<double>(values.size()) + 1;
  const double seen =
      quantile(values, 1 - std::max(kFar, 1.5 / static_cast<double>(values.size())));
  const double near = std::max(shoulder, hotelling_limit(channels, freedom, kNear));
  const double far = std::max(
      {shoulder + span * excess, seen, near + span, hotelling_limit(channels, freedom, kFar)});
  const double slope = (far - near) / span;
  return {.base = near + slope * std::log(kNear), .slope = slope};
}

/// Channels that drift in a healthy log count for less, and none for more than white noise would.
Matrix drift_whitener(const Matrix& means) {
  const auto count = static_cast<double>(std::max<Index>(means.rows(), 1));
  const SymmetricEigen spread = symmetric_eigen(transposed_times(means, means) / count);
  return spread.values.cwiseMax(1).cwiseSqrt().cwiseInverse().asDiagonal() *
         spread.vectors.transpose();
}

}  // namespace

void set_alarm_limits(Detector& detector, HealthyTests tests, double spike_freedom,
                      double drift_freedom) {
  detector.drift = drift_whitener(tests.means);
  const Vector drifts = times_transposed(tests.means, detector.drift).rowwise().squaredNorm();
  const auto channels = static_cast<double>(tests.means.cols());
  detector.spike_tail = fit_tail(std::move(tests.spikes), channels, spike_freedom);
  detector.drift_tail = fit_tail({drifts.begin(), drifts.end()}, channels, drift_freedom);
}

}  // namespace robsid
