#pragma once

#include <functional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The steps to learn from next: those that pass, unless they lie in a burst or their regressors
/// may hold a bad reading. Trusted steps are always among them, and withheld steps never.
Marks admitted(const StepSet& steps, const Trial& trial);

/// The steps with far more failing neighbours, on both sides, than the log's share of failures
/// explains.
Marks in_bursts(const StepSet& steps, const Trial& trial);

/// Refits on the admitted steps until a set comes back.
Trial grow(const StepSet& steps, Trial trial, const std::function<Marks(const Trial&)>& admit);

/// Whether these steps are too few to learn a law from and still see its noise.
bool too_few(const StepSet& steps, const Marks& kept);
inline bool too_few(const Shape& shape, Index kept) { return kept < shape.regressors + 2; }

}  // namespace robsid::robust
