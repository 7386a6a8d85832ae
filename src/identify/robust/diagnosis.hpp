#pragma once

// How far a fit can be trusted.

#include <vector>

#include "identify/robust/healthy_sample.hpp"
#include "robsid/model.hpp"

namespace robsid::robust {

/// What the values alone show: coarse, frozen and clipped readings.
std::vector<Notice> reading_notices(const std::vector<std::string>& states, const Survey& survey,
                                    const Screening& screening);

/// Signals that barely move on their own, inputs under feedback, and too few steps.
std::vector<Notice> excitation_notices(const Problem& problem, const HealthySample& sample,
                                       const Screening& screening, const Detector& detector);

/// Says so if most steps are flagged.
std::vector<Notice> minority_notices(const Screening& screening);

/// Whether the flags leave a doubt about which steps are the healthy ones.
std::vector<Notice> flag_notices(const HealthySample& sample, const Screening& screening);

/// The standard errors of [A B D offset] as for least squares with white noise. Adds a notice for
/// the states where they are withheld.
Matrix standard_errors(const Problem& problem, const HealthySample& sample,
                       const Detector& detector, std::vector<Notice>& notices);

}  // namespace robsid::robust
