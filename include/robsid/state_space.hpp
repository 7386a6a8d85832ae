#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/model.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// A model without lags or delays, in discrete time or, with ds/dt on the left, continuous time:
///
///     s[t+1] = A s[t] + B u[t] + offset + K e[t]
///     x[t]   = C s[t] + D u[t] + output_offset + e[t]
struct StateSpace {
  Matrix A{};
  Matrix B{};
  Matrix C{};
  Vector offset{};
  std::vector<std::string> states{};  ///< A name per entry of s, such as "level[t-1]".
  Matrix D{};
  Vector output_offset{};
  Matrix K{};
  Matrix noise_covariance{};  ///< Of e.
};

/// Spells out a model's lags and delays as states. s holds the model's own states (with lags: x[t]
/// less D u[t], then the older x), and then the past inputs. Throws InputError if s would have more
/// than kMaxOrder entries.
StateSpace state_space(const Model& model);

/// K, with a row per column of A. With lags it is that of the companion form, [A1; I; 0].
Matrix kalman_gain(const Model& model);

/// The covariance of the one-step error. A model with lags has it from its detector, and takes the
/// identity without one.
Matrix noise_covariance(const Model& model);

/// The continuous-time system that gives `model` when it is sampled with the inputs held between
/// samples, with frequencies below half the sampling rate. `sample_time` is by default the model's.
/// Throws InputError if that is unknown, or if there is no such system: when a pole is zero or
/// negative, or the model needs past inputs.
StateSpace to_continuous(const Model& model, std::optional<double> sample_time = {});

/// The poles, one per column of A, the largest first. The model is stable if all lie inside the
/// unit circle.
std::vector<std::complex<double>> poles(const Model& model);

/// The time in which each pole's mode falls to 1/e; infinite if it does not fall. It is in the unit
/// of the sample time, or in steps if that is unknown.
Vector time_constants(const Model& model);

/// How far each output settles per unit of each input, n by m; NaN unless the model is stable.
Matrix steady_state_gains(const Model& model);

/// What an output does after a step in an input.
enum class ResponseShape : std::uint8_t {
  kSettles,     ///< It passes its final value by a tenth at most.
  kOvershoots,  ///< It passes it by more, once, or first goes further the other way.
  kOscillates,
  kIntegrates,  ///< It has a pole at 1, or a time constant of over a million steps.
  kUnstable,
};

/// "settles", "overshoots", "oscillates", "integrates" or "unstable".
std::string_view to_string(ResponseShape shape);

/// The path from an input to an output, as a first-order plant with dead time. The times are in the
/// unit of the sample time, or in steps if that is unknown, and NaN unless the response moves and
/// its shape is kSettles.
struct PathResponse {
  Index output = 0;
  Index input = 0;
  ResponseShape shape = ResponseShape::kSettles;
  double gain = 0;  ///< NaN if the response has no final value.
  double time_constant = 0;
  double dead_time = 0;
};

/// Every path, output by output. It matches the times at which the step response reaches 28.3% and
/// 63.2% of its final value (Smith's two-point rule), which is exact for a first-order plant with a
/// delay. Costs some 20 products of matrices as large as the undelayed state_space().
std::vector<PathResponse> path_responses(const Model& model);

}  // namespace robsid
