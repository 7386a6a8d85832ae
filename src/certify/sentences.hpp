#pragma once

// The verdict and the sentence of each claim, from its numbers. Bounds are rounded outwards.

#include <string>
#include <vector>

#include "certify/radius.hpp"
#include "robsid/certify.hpp"

namespace robsid {

/// A bound in three digits, or in more where it is near 1.
std::string rounded_up(double bound);
std::string rounded_down(double bound);

std::vector<std::string> standing_assumptions(const Fit& fit);

Claim minimiser_words(const MinimiserClaim& claim, const Fit& fit, bool enough_exact_steps);
/// `noisy` says that most steps are inexact.
Claim survival_words(const SurvivalClaim& claim, const Fit& fit, bool noisy);
Claim radius_words(const RadiusClaim& claim, const Fit& fit, const ErrorBound& bound);
Claim null_space_words(const NullSpaceClaim& claim, const Fit& fit,
                       const std::vector<double>& noise_bound, bool contradicted);

}  // namespace robsid
