#pragma once

#include <string>
#include <vector>

#include "io/json.hpp"
#include "report/text.hpp"
#include "robsid/validate.hpp"

namespace robsid {

/// A fit in per cent, to one decimal: "-" if there is none, and "< -999" if it diverges.
std::string fit_cell(double fit);

Json validation_json(const Validation& validation);

}  // namespace robsid
