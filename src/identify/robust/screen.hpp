#pragma once

#include <vector>

#include "identify/robust/holds.hpp"

namespace robsid::robust {

/// Which steps of a log are healthy, and least squares on those. Its segments keep the
/// verdict and the score of each step.
struct Screening {
  Law law;
  Index steps = 0;
  Index kept = 0;
  Index flagged = 0;
  Index own_tail = 0;  ///< How many of the kept steps are large but the plant's own.
  std::vector<const Hold*> stuck{};
  std::vector<const Hold*> lasting{};
};

/// Decides everything on the problem's sample, and then takes five to eight passes over a longer
/// log to apply it.
Screening screen(Problem& problem);

/// The scores that such a screening gives a set in memory, taken as a log of its own.
std::vector<float> screen_in_memory(const StepSet& steps);

}  // namespace robsid::robust
