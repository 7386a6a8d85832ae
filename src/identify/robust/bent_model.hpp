#pragma once

#include <vector>

#include "identify/robust/healthy_sample.hpp"

namespace robsid::robust {

/// A model that has absorbed the attacks has wide limits, and its flags miss them. This searches
/// the sample as the default method would, and says so if that finds many more steps hit.
/// It frees the problem's coefficients, so nothing else can follow it.
std::vector<Notice> bent_model_notices(Problem& problem, const HealthySample& sample);

}  // namespace robsid::robust
