#pragma once

#include <optional>

#include "robsid/fit.hpp"

namespace robsid {

/// The pole of a transition matrix with the largest modulus.
struct OutermostPole {
  double modulus = 0;
  Matrix gradient;  ///< Of the modulus by the entries of the matrix.
};

/// Empty if all poles are within `radius`.
std::optional<OutermostPole> pole_beyond(const Matrix& transition, double radius);

/// Whether a lag model has a pole outside the unit circle.
bool is_unstable(const Model& model);

/// Moves the coefficients of a lag model by the least, in standard errors, that makes it stable. It
/// does so only if that is at most `most_errors`, and returns how many it took; empty if the model
/// is left unstable. The model needs its detector.
std::optional<double> stabilise(Model& model, double most_errors);

}  // namespace robsid
