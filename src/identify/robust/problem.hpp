#pragma once

#include <span>
#include <vector>

#include "identify/robust/step_set.hpp"
#include "kernels/signal_source.hpp"

namespace robsid::robust {

/// Steps per stretch of a sample: enough to show bursts, episodes and drift.
inline constexpr Index kStretch = 100;

/// A log, made ready for the robust fit. Its members refer to each other, so it stays in place.
struct Problem {
  /// The steps that end at `usable`, as from usable_steps(). `known` is [A B offset] with NaN where
  /// it is free, or empty.
  Problem(const Dataset& log, const Structure& structure, std::vector<Range> usable,
          const Matrix& known, Context& context);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// Marks the steps that end at the `trusted` rows, if any, and brings some into the sample.
  void trust(const Mask& trusted);
  /// The steps that end at one of the ascending `marked` rows, or up to `reach` rows later.
  [[nodiscard]] Marks steps_at(std::span<const Range> marked, Index reach) const;
  /// Gives a state at least the noise of a reading that moves in steps of `quantum`.
  void raise_floor(Index state, double quantum);
  /// [A B offset] in the log's own units.
  [[nodiscard]] Matrix original(const Matrix& coef) const;

  Dataset dataset;
  Structure structure;
  std::vector<Range> rows;
  std::vector<ColumnSurvey> columns;
  SignalSource source;
  std::vector<Range> sample;  ///< The steps that the searches see; their number is bounded.
  Setting setting;
  StepSet steps;
};

}  // namespace robsid::robust
