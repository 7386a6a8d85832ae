#pragma once

// What the robust fit keeps with each segment, and sends to them.

#include <vector>

#include "identify/robust/tail_reach.hpp"
#include "segments/segmented_log.hpp"

namespace robsid::robust {

/// The arrays are per own step of the segment.
struct SegmentTrial {
  std::vector<Prior> prior{};  ///< Empty while all are open.
  Trial trial{};               ///< Its law is kept once for the whole log, and not here.
  Marks proposed{};            ///< The steps to keep next.

  static const SegmentTrial& of(const Segment& segment) {
    return segment.state().estimator.as<SegmentTrial>();
  }
  static SegmentTrial& edit(Segment& segment) {
    return segment.edit().estimator.as<SegmentTrial>();
  }
};

ROBSID_WIRE(Law, coef, root, whiten, squares, variance, ridge, limit)
ROBSID_WIRE(Trial, law, kept, distance, size, leverage, echo, cut, failure_rate)
ROBSID_WIRE(Reach, whiten, limit, lean)
ROBSID_WIRE(ResidualSums, gram, cross, squares, weight)
ROBSID_WIRE(SegmentTrial, prior, trial, proposed)

/// Only what judging a step needs; laws are solved for where the fit runs.
void transfer(auto& wire, Setting& setting) {
  wire(setting.form.frame, setting.lags, setting.inputs, setting.floor, setting.precision,
       setting.rounding);
}

}  // namespace robsid::robust
