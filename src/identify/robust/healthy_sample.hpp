#pragma once

#include "identify/robust/screen.hpp"

namespace robsid::robust {

/// A bounded part of a screened log, on which its noise is studied.
struct HealthySample {
  HealthySample(const Problem& problem, const Screening& screening);

  StepSet steps;
  Marks kept;
  Marks flagged;
  Matrix residual;  ///< Under the final law, as from residuals(); zero where a step is not kept.
};

/// The correlation of each state's residuals with its own, 1 to `most` steps earlier; a row per
/// state. It is zero for a state whose residuals are rounding errors.
Matrix autocorrelation(const HealthySample& sample, Index most);

/// The kept steps in `count` stretches of time with equally many. Together they cover all steps.
std::vector<Range> folds(const Marks& kept, Index count);

/// `kept` without `fold`.
Marks outside(Marks kept, Range fold);

}  // namespace robsid::robust
