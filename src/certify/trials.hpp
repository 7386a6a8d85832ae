#pragma once

// What planning and the paper's figures share: simulate, fit, and compare with the truth.

#include <functional>

#include "core/context.hpp"
#include "robsid/fit.hpp"
#include "robsid/simulate.hpp"

namespace robsid {

/// A noiseless fit with no larger relative error counts as exact.
inline constexpr double kExactRecovery = 1e-6;

/// Whether a model is one of Section VII: that is, kPlainModel.
bool is_plain(const Model& model);
inline constexpr const char* kPlainModel = "a model with one lag, no delay and no offset";

/// |[A B]|_F.
double gain_norm(const Model& model);

/// |[A B] - truth|_F of `method` on one simulated log, on the calling thread.
double trial_error(const Model& truth, const SimulateOptions& simulation, Method method);

/// A table of error(trial, setting). Throws InputError if `trials` is out of range.
Matrix run_trials(Index trials, Index settings, const std::function<double(Index, Index)>& error,
                  Context& context);

/// The value that `share` of the way through the sorted `values`, interpolated.
double percentile(const Vector& values, double share);

}  // namespace robsid
