#pragma once

#include "certify/job.hpp"
#include "certify/whitened.hpp"

namespace robsid {

/// A regression's rows, split at the attacked steps and whitened by the clean ones.
struct SplitRows {
  std::vector<Index> steps;  ///< The attacked ones.
  Tall attacked;
  Tall clean;
  Whitened white;
  Image image;  ///< Of the attacked rows.

  SplitRows(const Tall& z, std::vector<Index> attacked_steps, Context& context);

  /// A whitened direction in the coordinates of z.
  [[nodiscard]] Vector unwhitened(const Vector& direction) const;
};

/// A direction in the coordinates of z, and the verified lower bound on c that it shows.
struct Witness {
  Vector direction{};
  double ratio = -1;

  /// Takes a direction in whitened coordinates if it shows more.
  void offer(const SplitRows& split, const Vector& whitened, Context& context);
};

/// Climbs from at most `starts` directions, and keeps the best.
Witness find_witness(const SplitRows& split, Index starts, Job& job);

}  // namespace robsid
