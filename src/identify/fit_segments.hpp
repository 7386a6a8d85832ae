#pragma once

#include "robsid/fit.hpp"
#include "segments/segmented_log.hpp"

namespace robsid {

/// As fit() and assess(), wherever the rows are. The scores stay with the segments.
Fit fit_segments(SegmentedLog& log, const FitOptions& options);
void assess_segments(SegmentedLog& log, Fit& fit, const FitOptions& options);

}  // namespace robsid
