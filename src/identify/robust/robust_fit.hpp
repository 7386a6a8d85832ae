#pragma once

#include <vector>

#include "core/context.hpp"
#include "robsid/fit.hpp"

namespace robsid::robust {

/// The default method, on the steps that end at `rows`. It fills in all but the counts of steps.
Fit fit_robustly(const Dataset& dataset, const Structure& structure, const std::vector<Range>& rows,
                 const FitOptions& options, Context& context);

/// Screens the log under the fit's own model, and adds the findings, the detector and notices.
void add_findings(Fit& fit, const std::vector<Range>& rows, const FitOptions& options,
                  Context& context);

}  // namespace robsid::robust
