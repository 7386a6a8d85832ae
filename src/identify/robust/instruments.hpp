#pragma once

// Noise on every reading is in the regressors too, and biases least squares towards a faster plant
// with less gain. Older readings share the signal but not that noise, so they serve as instruments.

#include <optional>

#include "identify/robust/healthy_sample.hpp"

namespace robsid::robust {

/// [A B D offset] by two-stage least squares on the kept steps. Empty unless the residuals have the
/// signature of reading noise and, on held-out parts, free runs gain more than single steps lose.
std::optional<Matrix> refit_with_instruments(const Problem& problem, const Screening& screening,
                                             const HealthySample& sample);

}  // namespace robsid::robust
