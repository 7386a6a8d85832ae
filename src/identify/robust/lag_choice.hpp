#pragma once

#include "robsid/fit.hpp"
#include "segments/segmented_log.hpp"

namespace robsid::robust {

/// The structure whose lags, from 1 to 20, best predict the healthy steps of held-out quarters.
/// More lags must lower the error by 1% to be chosen.
Structure choose_lags(SegmentedLog& log, const FitOptions& options);

}  // namespace robsid::robust
