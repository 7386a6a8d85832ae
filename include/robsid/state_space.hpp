#pragma once

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "robsid/model.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// s[t+1] = A s[t] + B u[t] + offset, or in continuous time ds/dt = A s + B u + offset; x = C s.
struct StateSpace {
  Matrix A{};
  Matrix B{};
  Matrix C{};
  Vector offset{};
  std::vector<std::string> states{};  ///< A name per entry of s, such as "level[t-1]".
};

/// The companion form of a model: s holds x[t], then the older states and the past inputs that its
/// lags and delays need. Throws InputError if s would have more than kMaxOrder entries.
StateSpace state_space(const Model& model);

/// The continuous-time system that gives `model` when it is sampled with the inputs held between
/// samples, with frequencies below half the sampling rate. `sample_time` is by default the model's.
/// Throws InputError if that is unknown, or if there is no such system: when a pole is zero or
/// negative, or the model needs past inputs.
StateSpace to_continuous(const Model& model, std::optional<double> sample_time = {});

/// The n lags poles, the largest first. The model is stable if all lie inside the unit circle.
std::vector<std::complex<double>> poles(const Model& model);

/// The time in which each pole's mode falls to 1/e; infinite if it does not fall. It is in the unit
/// of the sample time, or in steps if that is unknown.
Vector time_constants(const Model& model);

/// How far each state settles per unit of each input, n by m; NaN unless the model is stable.
Matrix steady_state_gains(const Model& model);

}  // namespace robsid
