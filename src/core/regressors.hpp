#pragma once

#include <vector>

#include "core/steps.hpp"

namespace robsid {

/// A model's regressors for one step at a time, in the order of coefficients().
class StepRegressors {
 public:
  explicit StepRegressors(const Model& model)
      : taps_(regressor_taps(model.structure, model.A.rows(), std::ssize(model.inputs))),
        values_(Vector::Ones(std::ssize(taps_) + (model.structure.offset ? 1 : 0))) {}

  /// Takes each value from `past(column, back)`. The result lasts until the next call.
  template <class Past>
  const Vector& gather(const Past& past) {
    for (Index k = 0; k < std::ssize(taps_); ++k) values_[k] = past(taps_[k].column, taps_[k].back);
    return values_;
  }

  [[nodiscard]] const Vector& values() const { return values_; }

 private:
  std::vector<Tap> taps_;
  Vector values_;
};

}  // namespace robsid
