#pragma once

#include <span>
#include <vector>

#include "robsid/types.hpp"

namespace robsid::robust {

/// The stretches of a log with so many rows that usual_quantum() looks at.
std::vector<Range> quantum_rows(Index rows);

/// The usual move of a quantised or held reading, from its values in those stretches, with a NaN
/// between them. Only levels that are read twice count, and not the `pinned` ones. It is 0 if the
/// moves are too few.
double usual_quantum(std::span<const double> values, std::span<const double> pinned);

}  // namespace robsid::robust
