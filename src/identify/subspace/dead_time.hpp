#pragma once

#include "identify/subspace/arx.hpp"
#include "identify/subspace/refine.hpp"

namespace robsid::subspace {

/// The longest dead time that is sought in these records.
Index longest_delay(const Records& records);

/// The longest delay of an input that costs the predictor nothing; none if it shows no effect. It
/// leaves `arx` with any delay.
Index scan_delay(Arx& arx, Index input);

/// Moves the delays of a refined predictor for as long as its loss falls. An input keeps its
/// delay unless that takes `price` off the loss in all.
Estimate search_delays(Estimate estimate, const Records& records, const RefineOptions& options,
                       double price);

}  // namespace robsid::subspace
