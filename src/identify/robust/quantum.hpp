#pragma once

#include <span>
#include <vector>

#include "identify/robust/survey.hpp"

namespace robsid::robust {

/// The usual move of a quantised or held reading, from a bounded part of its `values`. Only levels
/// that are read twice count, and not those of the `holds`. It is 0 if the moves are too few.
double usual_quantum(std::span<const double> values, const std::vector<Hold>& holds);

}  // namespace robsid::robust
