#pragma once

// The structs that questions, answers and states have in common.

#include "core/wire.hpp"
#include "kernels/source.hpp"
#include "robsid/model.hpp"

namespace robsid {

ROBSID_WIRE(Structure, lags, input_lags, delay, offset, direct, order)
ROBSID_WIRE(Frame, centre, scale, regressors, basis, target)
ROBSID_WIRE(Totals, sums, maxima, kept)

}  // namespace robsid
