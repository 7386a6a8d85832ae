#pragma once

// Ways to part the failing steps into a near group, which may be the plant's own, and the rest.

#include <optional>
#include <vector>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The residuals r with |whiten r|^2 at most `limit`.
struct Reach {
  Matrix whiten;
  double limit = 1;
  /// Only among pushes to one side: a change of the coefficients that moves the centre away from
  /// them. Somewhat larger residuals then count too if they are hardly above their neighbours, as a
  /// swell of the plant's own misfit is, and a scattered push is not.
  Matrix lean{};
};

/// The distances, doubling from the cut, at which the failing steps have all but run out.
std::vector<Reach> gaps_in_tail(const StepSet& steps, const Trial& trial);

/// Scattered pushes to one side have a usual size in each state, and what is far smaller is not
/// one of them, although there may be no gap between. Empty unless the failing steps are like that.
std::optional<Reach> short_of_pushes(const StepSet& steps, const Trial& trial,
                                     const Matrix& residual);

/// The kept steps, and the others within `reach` that lie in no episode. It takes a pass.
Marks with_tail(const StepSet& steps, const Trial& trial, const std::vector<float>& level,
                const Reach& reach);

}  // namespace robsid::robust
