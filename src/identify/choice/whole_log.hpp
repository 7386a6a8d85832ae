#pragma once

#include "identify/choice/contest.hpp"
#include "segments/segmented_log.hpp"

namespace robsid::choice {

/// The leader of a contest on a sample, refined on all segments of the log, each from first states
/// of its own. With so many rows, a mean of models has little to gain over the best one. The result
/// is a predictor of the contest's principal outputs, with the first states of its records.
subspace::ModalForm refined_on_log(SegmentedLog& log, const Scaling& scaling,
                                   const Contest& contest);

}  // namespace robsid::choice
