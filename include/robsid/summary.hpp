#pragma once

#include <optional>
#include <string>

#include "robsid/dataset.hpp"
#include "robsid/fit.hpp"
#include "robsid/validate.hpp"

namespace robsid {

/// The roles of a log's columns and its size, a line each.
std::string summary(const Dataset& dataset);

/// A fit for people: the roles, the structure and why it was chosen, each path's gain, time
/// constant and dead time, the matrices with their names and errors, the poles, and the largest
/// events at the log's own times. Of the notices it has only "poor-fit", which comes first.
std::string summary(const Fit& fit, int threads = 0);

/// A fit for programs: one object, whose "model" is the model file. Rows count from 0.
std::string to_json(const Fit& fit, int threads = 0, const std::optional<Validation>& holdout = {});

}  // namespace robsid
