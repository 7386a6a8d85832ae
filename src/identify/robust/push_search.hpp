#pragma once

#include <optional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// A stretch of steps whose offset differs from that of the others.
struct Push {
  Range steps;
  Matrix constant;  ///< One row: the coefficients whose prediction is 1, or nearest to that.
};

/// The stretch of the kept steps for which an offset of its own explains the most, if that is far
/// beyond the wandering of the residuals that it leaves. It takes sums over one pass, and no refit.
/// The steps must be in memory, and the trial's law must be least squares on the kept ones.
std::optional<Push> find_push(const StepSet& steps, const Trial& trial);

}  // namespace robsid::robust
