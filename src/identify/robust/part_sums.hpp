#pragma once

#include <vector>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The kept steps of a set in memory, summed in parts of time. The parts end on a grid and at the
/// largest jumps, since a strong push shows only with its very first and last steps.
struct PartSums {
  PartSums(const StepSet& steps, const Trial& trial);

  [[nodiscard]] Index size() const { return counts.size(); }

  std::vector<Index> edges;  ///< The first step of each part, and then the end.
  Vector counts;             ///< Each part has a kept step.
  Matrix regressors;         ///< A row per part, in the units of the law's leverage.
  Matrix errors;             ///< A row per part, in units of the law's noise.
};

}  // namespace robsid::robust
