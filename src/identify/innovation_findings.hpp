#pragma once

#include "robsid/fit.hpp"
#include "segments/segmented_log.hpp"

namespace robsid {

/// Screens a log by the innovations of the fit's predictor alone, and adds the findings, the
/// detector and notices. The model's `noise_covariance` is raised to what the readings' digits and
/// quanta allow. The scores and stuck rows stay with the segments, whose lead should cover the
/// predictor's warm-up. It takes the survey's passes, one over a bounded sample and one over all.
void add_innovation_findings(Fit& fit, SegmentedLog& log, const FitOptions& options);

}  // namespace robsid
