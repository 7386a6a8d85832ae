#pragma once

#include "robsid/fit.hpp"
#include "segments/segment_source.hpp"

namespace robsid::robust {

// The findings of these two leave their scores and stuck rows with the segments.

/// The default method. It fills in all but the counts of steps.
Fit fit_robustly(const SegmentSource& steps, const FitOptions& options);

/// Screens the log under the fit's own model, and adds the findings, the detector and notices.
void add_findings(Fit& fit, SegmentedLog& log, const FitOptions& options);

}  // namespace robsid::robust
