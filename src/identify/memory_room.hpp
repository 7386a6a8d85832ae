#pragma once

// Keeping the fit of a log on disk within the limit that put it there.

#include "kernels/pass.hpp"
#include "robsid/dataset.hpp"

namespace robsid {

/// As many of `threads` as the limit has room for, where steps reach `history` rows back.
int affordable_threads(const Dataset& dataset, Index history, int threads);

/// Throws InputError if a regression of this shape is too wide for the limit.
void require_room(const Dataset& dataset, const Shape& shape);

}  // namespace robsid
