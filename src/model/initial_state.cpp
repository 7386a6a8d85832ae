#include "model/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "core/ranked.hpp"
#include "model/log_follower.hpp"

namespace robsid {
namespace {

/// What a run from a first guess misses at each reading, and how the start moves the prediction
/// there. Both are in units of the noise.
class StartRegression {
 public:
  StartRegression(const NormalForm& form, const Signals& log, Range rows, DelayLine inputs)
      : form_(form),
        log_(log),
        rows_(rows),
        inputs_(std::move(inputs)),
        effect_(form.noise.cwiseInverse().asDiagonal() * form.C) {}

  /// Takes in rows until `count` of them had a reading, or `most` were taken. False if it fell
  /// short.
  bool extend(Index count, Index most) {
    // Beyond this, the first rows of an unstable plant would be lost in rounding.
    constexpr double kMostGrowth = 1e12;
    for (; read_rows_ < count; ++rows_.begin) {
      if (rows_.size() == 0 || inputs_.count() >= most) return false;
      if (!(effect_.squaredNorm() < kMostGrowth)) return false;
      const Row row = log_[rows_.begin];
      if (inputs_.push(row.data() + form_.outputs())) add(row);
    }
    return true;
  }

  /// The covariance of the start, for noise of unit variance.
  [[nodiscard]] Matrix covariance(const Vector& weights) const {
    Matrix normal = transposed_times(effects(), weights.asDiagonal() * effects());
    normal.diagonal().array() += 1e-9;
    return ridged_inverse(normal).value_or(Matrix::Zero(normal.rows(), normal.rows()));
  }
  [[nodiscard]] Index size() const { return std::ssize(misses_); }

  /// By reweighted least squares, with Cauchy's weights at three times the median miss.
  [[nodiscard]] Vector solve() const {
    constexpr int kRounds = 10;
    if (size() == 0) return Vector::Constant(form_.order(), NAN);
    const Eigen::Map<const Vector> misses(misses_.data(), size());
    Vector change = Vector::Zero(form_.order());
    for (int round = 0; round < kRounds; ++round) {
      const Vector left = misses - effects().lazyProduct(change);
      Vector sizes = left.cwiseAbs();
      const double scale = 3 * std::max(ranked(std::span(sizes.data(), size()), size() / 2), 1.0);
      const Vector weights = (1 + (left / scale).array().square()).inverse();
      change += times(covariance(weights), transposed_times(effects(), weights.cwiseProduct(left)));
    }
    return guess_ + change;
  }

 private:
  [[nodiscard]] Eigen::Map<const Matrix> effects() const {
    return {effects_.data(), size(), form_.order()};
  }

  void add(Row row) {
    if (inputs_.count() == 1) state_ = guess_ = first_guess();
    const Vector predicted = form_.C.lazyProduct(state_) + form_.D.lazyProduct(inputs_.drive());
    const Index before = size();
    for (Index output = 0; output < form_.outputs(); ++output) {
      const double miss = (row[output] - predicted[output]) / form_.noise[output];
      if (!std::isfinite(miss)) continue;
      misses_.push_back(miss);
      effects_.insert(effects_.end(), effect_.row(output).begin(), effect_.row(output).end());
    }
    read_rows_ += size() > before ? 1 : 0;
    state_ = (form_.A.lazyProduct(state_) + form_.B.lazyProduct(inputs_.drive())).eval();
    effect_ = times(effect_, form_.A);
  }

  /// At rest at the median of each output's first readings.
  [[nodiscard]] Vector first_guess() const {
    constexpr Index kReadings = 5;
    constexpr Index kMostRows = 1'000;
    std::vector<std::vector<double>> firsts(form_.outputs());
    RowCursor log = log_;
    const auto enough = [](const auto& values) { return std::ssize(values) == kReadings; };
    const Index end = std::min(rows_.end, rows_.begin + kMostRows);
    for (Index at = rows_.begin; at < end && !std::ranges::all_of(firsts, enough); ++at) {
      const Row row = log[at];
      for (Index output = 0; output < form_.outputs(); ++output) {
        if (std::isfinite(row[output]) && !enough(firsts[output])) {
          firsts[output].push_back(row[output]);
        }
      }
    }
    std::vector<double> medians;
    for (std::vector<double>& values : firsts) {
      medians.push_back(values.empty() ? NAN : quantile(values, 0.5));
    }
    return form_.resting_state(medians.data(), inputs_.drive());
  }

  const NormalForm& form_;
  RowCursor log_;
  Range rows_;  // those that are left
  DelayLine inputs_;
  Matrix effect_;
  Vector guess_;
  Vector state_;
  Index read_rows_ = 0;
  std::vector<double> misses_;
  std::vector<double> effects_;
};

}  // namespace

Vector initial_state(const NormalForm& form, DelayLine inputs, const Signals& log, Range rows) {
  constexpr Index kMostRows = 16'384;
  // The start's error may add this share to the variance of the noise, over the whole run.
  constexpr double kTolerance = 0.1;
  const Matrix harm =
      mean_gramian(form.A, form.noise.cwiseInverse().asDiagonal() * form.C, rows.size());
  StartRegression regression(form, log, rows, std::move(inputs));
  const auto suffices = [&] {
    return inner(regression.covariance(Vector::Ones(regression.size())), harm) <=
           kTolerance * static_cast<double>(form.outputs());
  };
  bool more = regression.extend(form.horizon, kMostRows);
  for (Index count = 2 * form.horizon; more && !suffices(); count *= 2) {
    more = regression.extend(count, std::min(rows.size() / 4, kMostRows));
  }
  return regression.solve();
}

}  // namespace robsid
