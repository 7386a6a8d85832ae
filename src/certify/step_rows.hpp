#pragma once

#include "certify/tall.hpp"
#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The usable steps of a log as a regression, in the log's own numbers.
struct StepRows {
  Tall z;
  Tall y;
  std::vector<Index> rows;  ///< The row of the log at which each step ends.
};

/// Throws InputError past kMaxCertifiedValues or kMaxCertifiedRegressors.
StepRows step_rows(const Dataset& dataset, const Structure& structure);

}  // namespace robsid
