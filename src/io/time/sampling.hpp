#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/column_cursor.hpp"
#include "robsid/timeline.hpp"

namespace robsid::io {

/// How evenly the rows of a log were taken.
struct Sampling {
  std::optional<double> step{};  ///< The median step forward; with coarse stamps, the mean step.
  /// Set if the stamps are coarser than the sampling: then only a jump or a step back is a gap.
  std::optional<StepWindow> coarse_window{};
  double backward_share = 0;  ///< Of the steps that move at all.
};

/// Looks at every step within the runs, or in a very long log at a fixed pseudo-random choice of
/// them.
Sampling measure_sampling(const ColumnCursor& stamps, std::span<const Range> runs);

/// The rows, other than a run's first, whose step is outside the window or lacks a stamp.
std::vector<Index> find_gaps(const ColumnCursor& stamps, std::span<const Range> runs,
                             StepWindow window);

}  // namespace robsid::io
