#pragma once

#include "identify/subspace/records.hpp"

namespace robsid::choice {

/// Takes the faults out of some records, and returns the share of rows that had one.
///
/// A robust ARX model finds the surprises. Each is a bad reading or a push, by which makes the next
/// rows likelier (the additive and innovative outliers of Chang, Tiao and Chen 1988). A bad reading
/// is hidden and replaced by its prediction. What a push set in motion is subtracted, unless the
/// pushes come at times that can be foretold, and so are the plant's own.
double remove_faults(subspace::Records& records, bool offset);

}  // namespace robsid::choice
