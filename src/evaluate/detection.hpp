#pragma once

#include "robsid/validate.hpp"

namespace robsid {

/// Compares `flagged` with `labels` over the rows of `runs` from `first_row` on.
Detection detection_figures(const Mask& flagged, const Vector& labels,
                            const std::vector<Range>& runs, Index first_row);

}  // namespace robsid
