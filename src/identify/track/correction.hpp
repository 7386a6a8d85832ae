#pragma once

#include "core/regressors.hpp"
#include "identify/track/row_buffer.hpp"

namespace robsid {

/// The least-squares change of a fitted model as steps join and leave the set behind it. It sums
/// the model's own residuals against the regressors that its detector has whitened, so the sums
/// are small and well conditioned, and taking a step out again loses no digits.
class Correction {
 public:
  /// `fitted` needs its detector.
  explicit Correction(Model fitted);

  /// The leverage of the step that ends at `row`.
  double leverage(const RowBuffer& buffer, Index row);

  /// Adds the step that ends at `row` with weight 1, or takes it out with weight -1.
  void add(const RowBuffer& buffer, Index row, double weight);
  /// Takes the steps so far as those that `fitted` stands on, so that they alone change nothing.
  /// A model from instruments leaves a pull per step, which later steps are then not blamed for.
  void settle();

  [[nodiscard]] Model model() const;

 private:
  void load(const RowBuffer& buffer, Index row);

  Model fitted_;
  Matrix coef_;
  Matrix whitener_;
  Vector centre_;
  StepRegressors regressors_;
  Vector white_;
  Vector residual_;
  Matrix gram_;
  Matrix cross_;
  Matrix usual_cross_;
  double count_ = 0;
};

}  // namespace robsid
