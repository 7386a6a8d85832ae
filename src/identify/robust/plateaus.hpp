#pragma once

#include <span>

#include "identify/robust/survey.hpp"

namespace robsid::robust {

/// Tells apart the reasons why each of these states repeats its reading: it is coarse, which sets
/// its `resolution`, or it froze or never left its first value, which adds to the holds. Plateaus
/// at a value that the holds have already are left alone. A new pin comes without its count.
void explain_plateaus(SegmentedLog& log, std::span<const Index> states, Survey& survey);

}  // namespace robsid::robust
