#pragma once

#include <vector>

#include "identify/robust/problem.hpp"
#include "identify/robust/trial.hpp"

namespace robsid::robust {

struct Searched {
  StepSet sample;
  Trial best;                        ///< On the sample.
  std::vector<const Hold*> stuck;    ///< The holds that are faults; their steps stay withheld.
  std::vector<const Hold*> lasting;  ///< Those that cover too much of the log to be left out.
};

/// Searches the problem's sample without the steps that use a held reading, since those have no
/// noise and would pass for a quiet plant. A hold that the model then explains is let back in.
Searched search_around_holds(Problem& problem);

std::vector<RowRule> rules_of(std::span<const Hold* const> holds);

/// Lists the rows of these holds in the states of the segments, if those are in this process.
void keep_stuck_rows(SegmentedLog& log, std::span<const Hold* const> stuck);

}  // namespace robsid::robust
