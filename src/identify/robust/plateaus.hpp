#pragma once

#include <span>

#include "identify/robust/survey.hpp"

namespace robsid::robust {

/// The stretches of rows that read `value`.
std::vector<Range> rows_at(std::span<const double> values, double value);

/// Tells apart the reasons why a state repeats its reading: it is coarse, which sets the survey's
/// `resolution`, or it froze or never left its first value, which adds to its `holds`. Plateaus at
/// a value that `holds` has already are left alone.
void explain_plateaus(std::span<const double> values, Index state, ColumnSurvey& column);

}  // namespace robsid::robust
