#pragma once

#include <functional>

#include "robsid/fit.hpp"
#include "segments/segmented_log.hpp"

namespace robsid::choice {

/// Fits lags by the options' method. Throws InputError if the log has too few steps for them.
using LagFitter = std::function<Fit(const Structure&)>;

/// Fits the structure that predicts best, of those that the options leave open.
Fit choose_and_fit(SegmentedLog& log, const FitOptions& options, const LagFitter& fit_lags);

}  // namespace robsid::choice
