#pragma once

#include <span>
#include <vector>

#include "robsid/model.hpp"
#include "robsid/regress.hpp"

namespace robsid {

/// A "constant" or "collinear" notice for each signal of `model` that has redundant regressors.
std::vector<Notice> redundancy_notices(const Model& model, std::span<const Redundancy> redundant);

}  // namespace robsid
