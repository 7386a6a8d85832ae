#pragma once

#include "certify/combination.hpp"
#include "certify/weights.hpp"

namespace robsid {

/// Verified upper bounds on each row's share, the largest |z_t h| / |z h|_1 over all h. They start
/// from the fourth moment, and a linear program makes one exact when it is asked for.
class Shares {
 public:
  /// Spends at most `work_share` of the job's work on linear programs, each to `tolerance`. `z`
  /// must outlive it.
  Shares(const Tall& z, Job& job, double work_share = 1, double tolerance = kExactPeak);

  /// Unless this holds, nothing else may be used.
  [[nodiscard]] bool full_rank() const { return lewis_.bound < kUnbounded; }
  [[nodiscard]] const LewisRows& lewis() const { return lewis_; }
  [[nodiscard]] const Vector& upper() const { return upper_; }
  [[nodiscard]] Index programs_left() const { return programs_left_; }

  /// Makes the given shares exact. Returns false if the work ran out first.
  bool settle(std::span<const Index> steps);
  /// The same for whichever `count` shares end up largest.
  bool settle_largest(Index count);
  /// The sum of the `count` largest shares that are exact.
  [[nodiscard]] double settled_sum(Index count) const;

  [[nodiscard]] SurvivalEvidence evidence() const;

 private:
  const Tall& z_;
  Context& context_;
  LewisRows lewis_;
  Vector upper_;
  Index programs_left_;
  double tolerance_;
  std::optional<Whitened> white_;
  Mask settled_;
  std::vector<Index> steps_;  // those settled, in the order of `combinations_`
  std::vector<Vector> combinations_;
};

/// The bound on c for rows whose shares add up to at most `sum`.
double constant_from_shares(double sum);

}  // namespace robsid
