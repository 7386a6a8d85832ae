#pragma once

#include <optional>
#include <string>
#include <vector>

#include "robsid/detector.hpp"
#include "robsid/timeline.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// Which past values predict the next state.
struct Structure {
  Index lags = 1;              ///< x[t] back to x[t - lags + 1].
  Index input_lags = 1;        ///< u[t - delay] back to u[t - delay - input_lags + 1].
  std::vector<Index> delay{};  ///< The dead time of each input, in steps.
  bool offset = true;          ///< Whether the offset is fitted; it is zero otherwise.
};

/// x[t+1] = A x[t] + B u[t] + offset + d[t], in the user's units. With lags, A is [A1 .. Ak] and
/// B is [B1 .. Bk], newest first. A model holds no part of the log that it came from.
struct Model {
  Matrix A{};
  Matrix B{};
  Vector offset{};
  std::vector<std::string> states{};
  std::vector<std::string> inputs{};
  Structure structure{};
  Clock clock{};
  std::optional<Detector> detector{};  ///< What scoring a new log needs; a fit calibrates it.
};

struct ModelOptions {
  Vector offset{};                    ///< Empty for none.
  std::vector<std::string> states{};  ///< By default x1, x2, ...
  std::vector<std::string> inputs{};  ///< By default u1, u2, ...
  std::optional<Index> input_lags{};  ///< By default what `inputs` implies, or else the lags of A.
  std::vector<Index> delay{};         ///< Steps of dead time: one per input, one for all, or none.
  std::optional<double> sample_time{};
};

/// A model from known matrices. The shape of `a` gives the lags, and `b` may be empty.
Model make_model(const Matrix& a, const Matrix& b = {}, const ModelOptions& options = {});

/// Throws InputError if the sizes of a model disagree or one of its numbers is out of range.
void require_valid(const Model& model);

/// The names of the columns of [A B], and "offset" if it is fitted. They are the plain names of
/// the signals, and carry a time such as "level[t-1]" where lags or delays call for it.
std::vector<std::string> regressor_names(const Model& model);

}  // namespace robsid
