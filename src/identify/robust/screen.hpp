#pragma once

#include <vector>

#include "identify/robust/holds.hpp"

namespace robsid::robust {

/// Which steps of a log are healthy, and least squares on those.
struct Screening {
  Law law;
  Marks kept;
  std::vector<float> scores{};  ///< Per step; above 1 where it is flagged.
  Index own_tail = 0;           ///< How many of the kept steps are large but the plant's own.
  std::vector<const Hold*> stuck{};
  std::vector<const Hold*> lasting{};
};

/// Decides everything on the problem's sample, and then takes five to eight passes over a longer
/// log to apply it.
Screening screen(Problem& problem);

}  // namespace robsid::robust
