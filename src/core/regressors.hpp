#pragma once

#include <vector>

#include "core/steps.hpp"

namespace robsid {

/// A model's regressors for one step at a time, in the order of coefficients().
class StepRegressors {
 public:
  explicit StepRegressors(const Model& model) {
    const Index states = model.A.rows();
    const std::vector<Tap> taps = regressor_taps(model.structure, states, std::ssize(model.inputs));
    for (std::size_t k = 0; k < taps.size(); ++k) {
      const bool follows = k > 0 && taps[k].back == taps[k - 1].back &&
                           taps[k].column == taps[k - 1].column + 1 && taps[k].column != states;
      if (!follows) stretches_.push_back({taps[k], 0});
      ++stretches_.back().count;
    }
    values_.setOnes(std::ssize(taps) + (model.structure.offset ? 1 : 0));
  }

  /// `row_with(tap)` points to the start of a row that has the tap's value, and those of the other
  /// states or inputs beside it. The result lasts until the next call.
  template <class RowWith>
  const Vector& gather(const RowWith& row_with) {
    double* next = values_.data();
    for (const Stretch& stretch : stretches_) {
      const double* values = row_with(stretch.first) + stretch.first.column;
      const Index count = stretch.count;
#pragma omp simd
      for (Index k = 0; k < count; ++k) next[k] = values[k];
      next += count;
    }
    return values_;
  }

  [[nodiscard]] const Vector& values() const { return values_; }

 private:
  /// Taps that lie side by side in one row.
  struct Stretch {
    Tap first;
    Index count = 0;
  };

  std::vector<Stretch> stretches_;
  Vector values_;
};

}  // namespace robsid
