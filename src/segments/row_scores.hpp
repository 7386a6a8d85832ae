#pragma once

#include "robsid/findings.hpp"
#include "segments/local_segments.hpp"

namespace robsid {

/// The score of each own row of a screened segment; NaN where no usable step ends.
void write_scores(const Segment& segment, double* by_row);

/// The score of each own row of screened segments; NaN where no usable step ends.
Vector row_scores(LocalSegments& log);

/// Gives `findings` the scores, flags and stuck rows of a whole log, in the place where its rows
/// are.
void keep_scores(LocalSegments& log, Findings& findings);

}  // namespace robsid
