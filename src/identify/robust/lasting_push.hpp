#pragma once

// A steady push that lasts for much of a log moves the plant to another level. Least squares learns
// that level as a slow mode, with little more noise, so that no distance shows it. But an offset of
// its own for that stretch then explains far more than chance would.

#include <optional>

#include "identify/robust/trial.hpp"

namespace robsid::robust {

/// The fit of `trial`'s kept steps without the stretches that share an offset of their own; empty
/// if none do. Its law is a gauge that stresses the push, so that levels() outlines it.
/// The steps must be in memory.
std::optional<Trial> without_lasting_push(const StepSet& steps, const Trial& trial);

}  // namespace robsid::robust
