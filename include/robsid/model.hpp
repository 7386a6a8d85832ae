#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/detector.hpp"
#include "robsid/timeline.hpp"
#include "robsid/types.hpp"

namespace robsid {

enum class ModelKind : std::uint8_t {
  kLags,        ///< Past outputs and inputs predict the next outputs.
  kStateSpace,  ///< Hidden states carry the past.
};

/// "lags" or "state-space".
std::string_view to_string(ModelKind kind);

/// The form of a model's dynamics. A state-space model has `lags` and `input_lags` at 1.
struct Structure {
  Index lags = 1;              ///< x[t] back to x[t - lags + 1].
  Index input_lags = 1;        ///< u[t - delay] back to u[t - delay - input_lags + 1].
  std::vector<Index> delay{};  ///< The dead time of each input, in steps.
  bool offset = true;          ///< Whether the offset is fitted; it is zero otherwise.
  bool direct = false;         ///< Whether the inputs also act at once, through D.
  Index order = 0;             ///< The states of a state-space model; 0 for a model with lags.

  [[nodiscard]] ModelKind kind() const {
    return order > 0 ? ModelKind::kStateSpace : ModelKind::kLags;
  }
  bool operator==(const Structure&) const = default;
};

/// A signature (`states`, `inputs` and `clock`) and its dynamics, in the user's units. It holds no
/// part of the log that it came from. Below, v[t] has each input as it was `delay` rows before t.
///
/// With lags, A is [A1 .. Ak] and B is [B1 .. Bk], newest first:
///
///     x[t+1] = A x[t] + B v[t] + D v[t+1] + offset + d[t]
///
/// In state space, the outputs x are read from hidden states s, with an innovation e:
///
///     s[t+1] = A s[t] + B v[t] + offset + K e[t]
///     x[t]   = C s[t] + D v[t] + output_offset + e[t]
struct Model {
  Matrix A{};
  Matrix B{};
  Vector offset{};
  std::vector<std::string> states{};  ///< The names of the outputs x, the measured columns.
  std::vector<std::string> inputs{};
  Structure structure{};
  Clock clock{};
  std::optional<Detector> detector{};  ///< What scoring a new log needs; a fit calibrates it.
  Matrix D{};                          ///< Outputs by inputs; empty unless `structure.direct`.
  // In state space only:
  Matrix C{};
  Vector output_offset{};
  Matrix K{};                 ///< The steady Kalman gain, in predictor form.
  Matrix noise_covariance{};  ///< Of e.
};

struct ModelOptions {
  Vector offset{};                    ///< Empty for none.
  std::vector<std::string> states{};  ///< By default x1, x2, ...
  std::vector<std::string> inputs{};  ///< By default u1, u2, ...
  std::optional<Index> input_lags{};  ///< By default what `inputs` implies, or else the lags of A.
  std::vector<Index> delay{};         ///< Steps of dead time: one per input, one for all, or none.
  std::optional<double> sample_time{};
  Matrix C{};                 ///< Makes it a state-space model.
  Matrix D{};                 ///< Empty for no direct term.
  Vector output_offset{};     ///< With C only; empty for none.
  Matrix K{};                 ///< With C only; by default zero.
  Matrix noise_covariance{};  ///< With C only; by default the identity.
};

/// A model from known matrices; `b` may be empty. Without `options.C` the shape of `a` gives the
/// lags. Throws as require_valid() does.
Model make_model(const Matrix& a, const Matrix& b = {}, const ModelOptions& options = {});

/// Throws InputError if the sizes of a model disagree or one of its numbers is out of range.
void require_valid(const Model& model);

/// The names of the rows of A. A hidden state has the name of the output that reads it alone, and
/// is otherwise called s1, s2, ... by its place.
std::vector<std::string> state_names(const Model& model);

/// The names of the columns of [A B], of D in a model with lags and a direct term, and "offset" if
/// it is fitted. They carry a time such as "level[t-1]" where lags or delays call for it.
std::vector<std::string> regressor_names(const Model& model);

}  // namespace robsid
