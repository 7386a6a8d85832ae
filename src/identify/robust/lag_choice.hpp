#pragma once

#include "core/context.hpp"
#include "robsid/fit.hpp"

namespace robsid::robust {

/// The structure whose lags, from 1 to 20, best predict the healthy steps of held-out quarters.
/// More lags must lower the error by 1% to be chosen.
Structure choose_lags(const Dataset& dataset, const FitOptions& options, Context& context);

}  // namespace robsid::robust
