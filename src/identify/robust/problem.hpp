#pragma once

#include <vector>

#include "identify/robust/log_steps.hpp"
#include "identify/robust/survey.hpp"

namespace robsid::robust {

/// Steps per stretch of a sample: enough to show bursts, episodes and drift.
inline constexpr Index kStretch = 100;

/// A log, made ready for the robust fit. Its members refer to each other, so it stays in place.
struct Problem {
  /// `known` is [A B D offset] with NaN where it is free, or empty. `found` must outlive it.
  Problem(SegmentSource usable, const Survey& found, const Matrix& known);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// Marks the steps that end at the `trusted` rows, if any, and brings some into the sample.
  void trust(const Mask& trusted);
  /// Gives a state at least the noise of a reading that moves in steps of `quantum`.
  void raise_floor(Index state, double quantum);
  /// [A B D offset] in the log's own units.
  [[nodiscard]] Matrix original(const Matrix& coef) const;

  SegmentSource source;
  const Dataset& dataset;  ///< For its names; the rows are the segments'.
  const Structure& structure;
  const Survey& survey;
  const std::vector<ColumnSurvey>& columns;
  std::vector<Range> sample;  ///< The steps that the searches see; their number is bounded.
  Setting setting;
  LogSteps steps;
};

}  // namespace robsid::robust
