#pragma once

// The structs that questions, answers and states have in common.

#include "core/wire.hpp"
#include "identify/robust/tail_reach.hpp"
#include "kernels/source.hpp"

namespace robsid {

ROBSID_WIRE(Structure, lags, input_lags, delay, offset, direct, order)
ROBSID_WIRE(Frame, centre, scale, regressors, basis, target)
ROBSID_WIRE(Totals, sums, maxima, kept)

namespace robust {

ROBSID_WIRE(Law, coef, root, whiten, squares, variance, ridge, limit)
ROBSID_WIRE(Trial, law, kept, distance, size, leverage, echo, cut, failure_rate)
ROBSID_WIRE(Reach, whiten, limit, lean)
ROBSID_WIRE(ResidualSums, gram, cross, squares, weight)

/// Only what judging a step needs; laws are solved for where the fit runs.
void transfer(auto& wire, Setting& setting) {
  wire(setting.form.frame, setting.lags, setting.inputs, setting.floor, setting.precision,
       setting.rounding);
}

}  // namespace robust
}  // namespace robsid
