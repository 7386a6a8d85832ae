#pragma once

#include "identify/choice/contest.hpp"
#include "identify/choice/sample.hpp"

namespace robsid::choice {

/// The state-space model that a contest on `sample` leads to, refined on the rest of a long log,
/// and with its Kalman gain. It has no findings yet.
Fit state_space_fit(SegmentedLog& log, bool on_whole_log, const Scaling& scaling,
                    const subspace::Records& records, const Contest& contest,
                    const FitOptions& options);

}  // namespace robsid::choice
