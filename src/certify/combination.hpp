#pragma once

// Searches for ways to rebuild target rows from orthonormal rows q with small coefficients.

#include "certify/tall.hpp"

namespace robsid {

struct LeastPeak {
  Vector combination;  ///< The g with q' g = target whose largest entry is least.
  Vector direction;    ///< The h at which |target' h| / |q h|_1 reaches that entry.
};

inline constexpr double kExactPeak = 1e-9;

/// Solves that linear program to a relative `tolerance`, as a regression with one target, on the
/// calling thread.
LeastPeak least_peak(const Tall& q, const Vector& target, Context& context,
                     double tolerance = kExactPeak);

/// When spread_combinations() stops.
struct PeakGoal {
  int rounds = 0;
  double close_enough = 0;  ///< Stop at this peak.
  double decisive = 0;      ///< Go on for more rounds while the peak is a little above this.
};

/// A gamma with gamma' q = targets whose largest absolute row sum, the peak, is small.
/// Each round costs O(N p^2) per target.
Tall spread_combinations(const Tall& q, const Tall& targets, const PeakGoal& goal,
                         Context& context);

/// Removes what `gamma` misses of gamma' q = targets.
void rebuild_exactly(const Tall& q, const Matrix& targets, Tall& gamma, Context& context);

}  // namespace robsid
