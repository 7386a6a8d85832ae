#pragma once

#include "robsid/types.hpp"

namespace robsid {

/// The most states and inputs, together, of one dataset.
inline constexpr Index kMaxColumns = 10'000;
/// The most columns, used or not, of one file.
inline constexpr Index kMaxFileColumns = 100'000;
/// The longest line of a text log.
inline constexpr Index kMaxLineBytes = Index{64} << 20U;
/// The most lags of the states or of the inputs.
inline constexpr Index kMaxLags = 1'000;
/// The longest dead time of an input, in steps.
inline constexpr Index kMaxDelay = 1'000'000;
/// The most regressors (states times lags, plus inputs times their lags) of one fit.
inline constexpr Index kMaxRegressors = 20'000;
/// The most states of paper_system().
inline constexpr Index kMaxSimulatedStates = 1'000;
/// The most values (steps times columns) of one simulation, which is held in memory.
inline constexpr Index kMaxSimulatedValues = 500'000'000;
/// The most steps of a prediction from readings; a free run has no limit.
inline constexpr Index kMaxHorizon = 10'000;
/// The most states, lagged values included, of a state-space form.
inline constexpr Index kMaxOrder = 2'000;
/// The most states of a state-space model that is fitted.
inline constexpr Index kMaxFittedOrder = 64;
/// The most values (steps times regressors and states) that certify() holds in memory.
inline constexpr Index kMaxCertifiedValues = 250'000'000;
/// The most regressors of a certificate.
inline constexpr Index kMaxCertifiedRegressors = 1'000;
/// The most coefficients (states times regressors) of a convex fit with constraints.
inline constexpr Index kMaxConstrainedCoefficients = 4'000;
/// The most threads of one call.
inline constexpr int kMaxThreads = 1'024;

}  // namespace robsid
