#pragma once

// Passes that take a model's predictor through each segment. It warms up on the rows before the
// segment's own, and sees the readings at `stuck` rows as missing.

#include <vector>

#include "identify/robust/row_rule.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// For each rule, at how many of its rows the model misses that column by more than the noise
/// explains, less at how many it does not.
std::vector<Index> balance_of_misses(SegmentedLog& log, const Model& model,
                                     const std::vector<robust::RowRule>& rules);

/// Some thousand steps from all over the log, as detector_from_innovations() takes them.
Matrix sample_innovations(SegmentedLog& log, const Model& model,
                          const std::vector<robust::RowRule>& stuck);

struct StepCounts {
  Index steps = 0;
  Index flagged = 0;

  void merge(const StepCounts& later) {
    steps += later.steps;
    flagged += later.flagged;
  }
};

/// Leaves each step's score with its segment: the detector's spike test. For the steps that pass
/// it, the drift test over a window around each takes its place where that is above 1.
StepCounts score_innovations(SegmentedLog& log, const Model& model, const Detector& detector,
                             const std::vector<robust::RowRule>& stuck, const Mask& trusted);

}  // namespace robsid
