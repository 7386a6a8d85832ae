#pragma once

#include <vector>

#include "core/steps.hpp"
#include "kernels/local_source.hpp"
#include "robsid/signals.hpp"

namespace robsid {

/// Steps read straight from columns in memory, so that lags take no room.
class SignalSource final : public LocalSource {
 public:
  /// The steps of `dataset` that end at `rows`, as from usable_steps(). Blocks call the dataset's
  /// first row `first_row`.
  SignalSource(const Dataset& dataset, const Structure& structure, std::vector<Range> rows,
               Index first_row = 0);
  /// A step per row, whose first `regressors` columns are z and whose others are y.
  SignalSource(Signals signals, Index regressors);

  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] bool has_intercept() const override { return has_intercept_; }
  [[nodiscard]] Vector magnitudes() const override { return magnitudes_; }

 private:
  void lay_out(const std::vector<Tap>& regressors, Range targets);
  void pack(Range steps, Range columns, const double* centre, const double* scale,
            double* out) const override;

  Signals signals_;
  std::vector<Range> rows_;
  bool has_intercept_;
  std::vector<Index> first_step_;  // of each stretch of rows
  Shape shape_;
  Vector magnitudes_;
  std::vector<const double*> columns_;  // each at the step that ends at row `origin_`
  Index origin_ = 0;
  Index first_row_ = 0;
};

}  // namespace robsid
