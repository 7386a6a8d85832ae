#pragma once

// Searches for the weights and multipliers that make the moment bounds tight.

#include "certify/check.hpp"
#include "certify/job.hpp"

namespace robsid {

/// Rows under their Lewis weights, and the verified bound on their fourth moment.
struct LewisRows {
  MomentEvidence evidence;
  FourthMoment moment;
  double bound = kUnbounded;  ///< Infinite if the rank test fails.
};

LewisRows lewis_rows(const Tall& z, Job& job);

/// Row scales under which the longer whitened rows all have the same norm, as by Tyler's scatter
/// matrix. The shortest `share` of the rows keep a common scale.
Vector levelling_scales(const Tall& z, double share, Context& context);

/// The multiplier that makes the moment's bound least; none if it has no matrix.
std::optional<double> best_theta(const FourthMoment& moment);

/// Weights that make spread_bound() small.
Vector spread_weights(const Tall& targets, Context& context);

}  // namespace robsid
