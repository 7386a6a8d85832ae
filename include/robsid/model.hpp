#pragma once

#include <string>
#include <vector>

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
};

/// The names of the columns of [A B], and "offset" if it is fitted. They are the plain names of
/// the signals, and carry a time such as "level[t-1]" where lags or delays call for it.
std::vector<std::string> regressor_names(const Model& model);

}  // namespace robsid
