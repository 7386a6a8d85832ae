#pragma once

#include <algorithm>
#include <cmath>

#include "robsid/types.hpp"

namespace robsid {

/// The arithmetic of a Detector's two tests, shared by scoring and by their calibration. A step
/// comes as its whitened residual e followed by its whitened regressors q.
class DriftWindow {
 public:
  DriftWindow(Index window, Index states, Index regressors)
      : states_(states),
        steps_(Matrix::Zero(window, states + regressors)),
        sum_(Vector::Zero(states + regressors)) {}

  /// Takes in a step and returns its spike test. In the window the step counts as if |e|^2 were at
  /// most `cap`, so that one wild step neither raises nor silences the alarms that follow.
  double push(const Vector& step, double cap) {
    const double size = step.head(states_).squaredNorm();
    const double leverage = step.tail(step.size() - states_).squaredNorm();
    const double factor = size > cap ? std::sqrt(cap / size) : 1;
    auto slot = steps_.row(next_).transpose();
    sum_ += factor * step - slot;
    slot = factor * step;
    if (++next_ == steps_.rows()) {
      // Adding up afresh keeps rounding errors from piling up in an endless stream.
      next_ = 0;
      sum_.setZero();
      for (Index row = 0; row < steps_.rows(); ++row) sum_ += steps_.row(row).transpose();
    }
    return size / (1 + leverage);
  }

  /// The drift test is weight() |drift residual_sum()|^2.
  [[nodiscard]] auto residual_sum() const { return sum_.head(states_); }
  [[nodiscard]] double weight() const {
    return 1 /
           (static_cast<double>(steps_.rows()) + sum_.tail(sum_.size() - states_).squaredNorm());
  }

  void clear() {
    steps_.setZero();
    sum_.setZero();
    next_ = 0;
  }

 private:
  Index states_;
  Matrix steps_;
  Vector sum_;
  Index next_ = 0;
};

}  // namespace robsid
