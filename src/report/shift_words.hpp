#pragma once

#include <string>

#include "robsid/shifts.hpp"

namespace robsid {

/// Such as "falls from a mean of 79.1 to 75.6", with the digits that tell the levels apart.
std::string change_text(const Shift& shift);

/// Such as "level falls from a mean of 79.1 to 75.6 at about 10:25, and stays there".
std::string shift_text(const Shift& shift, const Dataset& log);

/// The summary's lines on the strongest shifts; empty if there are none.
std::string shifted_lines(const Model& model, const Dataset& log, int threads);

}  // namespace robsid
