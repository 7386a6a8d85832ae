#pragma once

#include "identify/subspace/records.hpp"

namespace robsid::choice {

/// Hides the long stretches that a fit with one lag flags and that the inputs do not explain, as
/// where a push or a sensor's bias lasts. A new run starts after each, since the state is no longer
/// known. `scores` are that fit's. Returns the share of rows that it hides.
double hide_lasting_faults(subspace::Records& records, const Vector& scores);

}  // namespace robsid::choice
