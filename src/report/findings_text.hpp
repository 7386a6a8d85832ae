#pragma once

#include <string>

#include "robsid/fit.hpp"

namespace robsid {

// Parts of the summary of a fit that has its findings.

/// The notice that the flags miss steps which the default method finds hit; null if there is none.
const Notice* bent_model_notice(const Fit& fit);

/// The notice that no structure predicts held-out rows well; null if there is none.
const Notice* poor_fit_notice(const Fit& fit);

/// How many steps are flagged, in how many events.
std::string flagged_line(const Fit& fit);

/// The standard errors of A and B, where there are any.
std::string standard_errors_text(const Fit& fit);

/// The events with the highest peaks, at the log's own times.
std::string events_text(const Fit& fit, int threads);

}  // namespace robsid
