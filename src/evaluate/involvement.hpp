#pragma once

#include <string>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// The names of up to five states whose `squares` are at least a tenth of the largest, in falling
/// order.
std::vector<std::string> most_involved(const Vector& squares,
                                       const std::vector<std::string>& names);

}  // namespace robsid
