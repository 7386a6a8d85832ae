#include "evaluate/innovation_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/gaussian.hpp"
#include "core/linalg.hpp"
#include "core/ranked.hpp"
#include "evaluate/alarm_limits.hpp"
#include "evaluate/drift_window.hpp"

namespace robsid {
namespace {

/// Tells the healthy rows of a series from the faulty ones. No column counts as quieter than 1, so
/// that an idle stretch cannot make the rest look faulty.
class HealthyRows {
 public:
  explicit HealthyRows(const Matrix& values)
      : present_(values.array().isNaN().select(0, Matrix::Ones(values.rows(), values.cols()))),
        values_(values.array().isNaN().select(0, values.cwiseMin(kVast).cwiseMax(-kVast))),
        squares_(values_.cwiseAbs2()),
        channels_(static_cast<double>(values.cols())),
        variance_(values.cols()) {
    start_from_medians();
    // Each round takes the variance of the core, and undoes what the trimming took from it.
    constexpr int kRounds = 3;
    constexpr double kTrimmed = 0.05;
    const double core = hotelling_limit(channels_, 1e9, kTrimmed);
    const double shrinkage = (1 - kTrimmed * (core + 2) / channels_) / (1 - kTrimmed);
    for (int round = 0; round < kRounds; ++round) {
      keep_within(core);
      variance_ = (kept_variance() / shrinkage).cwiseMax(1);
    }
    keep_within(hotelling_limit(channels_, 1e9, kFalseAlarmRate));
    keep_within(end_of_tail(hotelling_limit(channels_, freedom(), kFalseAlarmRate)));
  }

  /// The kept rows, with zeros for what is missing.
  [[nodiscard]] Matrix kept_rows() const {
    Matrix rows(static_cast<Index>(kept_.sum()), values_.cols());
    for (Index row = 0, next = 0; row < values_.rows(); ++row) {
      if (kept_[row] > 0) rows.row(next++) = values_.row(row);
    }
    return rows;
  }

  [[nodiscard]] Vector kept_variance() const {
    return (kept_.transpose().lazyProduct(squares_).array() /
            kept_.transpose().lazyProduct(present_).array().max(1))
        .max(1);
  }

  /// As how many independent rows the kept ones count for a variance (Bartlett's formula, for the
  /// first-order autoregression that they resemble).
  [[nodiscard]] double freedom() const {
    const Matrix rows = kept_rows() * variance_.cwiseSqrt().cwiseInverse().asDiagonal();
    const Index pairs = std::max<Index>(rows.rows() - 1, 0);
    const double memory = rows.topRows(pairs).cwiseProduct(rows.bottomRows(pairs)).sum() /
                          std::max(rows.squaredNorm(), 1.0);
    const double share = (1 - memory * memory) / (1 + memory * memory);
    return std::max(share * static_cast<double>(rows.rows()), 3 * channels_);
  }

 private:
  static constexpr double kVast = 1e100;

  void start_from_medians() {
    constexpr double kGaussianMedian = 0.455;
    std::vector<double> squares;
    for (Index col = 0; col < values_.cols(); ++col) {
      squares.clear();
      for (Index row = 0; row < values_.rows(); ++row) {
        if (present_(row, col) > 0) squares.push_back(squares_(row, col));
      }
      variance_[col] = std::max(quantile(squares, 0.5) / kGaussianMedian, 1.0);
    }
  }

  void keep_within(double limit) {
    const Vector precision = variance_.cwiseInverse();
    distances_ = squares_.lazyProduct(precision);
    kept_ = (distances_.array() <= limit).cast<double>();
  }

  /// A heavy tail thins out from one octave of distances to the next, where faults make a hump or
  /// lie beyond a gap. This follows it from `limit` for as long as it does.
  [[nodiscard]] double end_of_tail(double limit) const {
    const auto octave = [&](double from) {
      return static_cast<double>(
          (distances_.array() > from && distances_.array() <= 2 * from).count());
    };
    const double few = 1 + kFalseAlarmRate * static_cast<double>(distances_.size());
    double before = octave(limit / 2);
    double here = octave(limit);
    while (here > few && here < before) {
      const double next = octave(2 * limit);
      if (next > here + 2 * std::sqrt(here)) break;
      before = std::exchange(here, next);
      limit *= 2;
    }
    return limit;
  }

  Matrix present_;
  Matrix values_;
  Matrix squares_;
  double channels_;
  Vector variance_;
  Vector distances_;
  Vector kept_;  // 1 or 0
};

}  // namespace

Detector detector_from_innovations(const Matrix& white, const Matrix& covariance) {
  const HealthyRows steps(white);
  const Vector scale = steps.kept_variance().cwiseSqrt().cwiseInverse();
  Detector detector{.whiten = scale.asDiagonal() * whitener(covariance), .window = kWindow};
  detector.noise = invert_lower(detector.whiten).rowwise().norm();

  Matrix means = steps.kept_rows() * scale.asDiagonal();
  HealthyTests tests{.spikes = std::vector<double>(means.rows()), .means = {}};
  DriftWindow window(kWindow, white.cols(), 0);
  Vector step;
  for (Index row = 0; row < means.rows(); ++row) {
    step = means.row(row);
    tests.spikes[row] = window.push(step, INFINITY);
    means.row(row) = window.residual_sum() * std::sqrt(window.weight());
  }
  const HealthyRows windows(means);
  tests.means = windows.kept_rows();
  set_alarm_limits(detector, std::move(tests), steps.freedom(), windows.freedom());
  return detector;
}

}  // namespace robsid
