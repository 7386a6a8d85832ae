#pragma once

#include "core/context.hpp"
#include "core/require.hpp"
#include "robsid/null_space.hpp"

namespace robsid {

/// A bound must clear 1 by this much before it decides anything.
inline constexpr double kVerdictMargin = 1e-6;

/// One call's threads and the work that it may spend. Work is counted from the sizes, not by the
/// clock, so that a result does not depend on the machine. Its unit is about one fast operation.
struct Job {
  explicit Job(const BoundOptions& options)
      : context(options.threads, options.progress), work(1e10 * options.effort) {
    require(options.effort >= 0 && options.effort <= 1e6, "effort is {}, but must be from 0 to 1e6",
            options.effort);
  }

  /// The work of one round of reweighted least squares.
  static double round_cost(Index rows, Index cols) {
    return 1e4 + static_cast<double>(rows) * (60 + static_cast<double>(cols * (cols + 4)));
  }

  /// How many linear programs on so many rows `share` of the work pays for.
  [[nodiscard]] Index programs(Index rows, Index cols, double share = 1) const {
    return static_cast<Index>(share * work / (50 * round_cost(rows, cols)));
  }

  /// Whether the work pays for the matrix of a FourthMoment and its eigenvalues.
  [[nodiscard]] bool affords_moment(Index rows, Index cols) const {
    const double size = 0.5 * static_cast<double>(cols * (cols + 1));
    return size * size * (static_cast<double>(rows) + 100 * size) <= 2 * work;
  }

  Context context;
  double work;
};

}  // namespace robsid
