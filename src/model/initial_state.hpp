#pragma once

#include "model/delay_line.hpp"
#include "model/normal_form.hpp"
#include "robsid/signals.hpp"

namespace robsid {

/// The state from which a free run best follows the first of some unbroken `rows`, at the first row
/// that `inputs` take. It is NaN if they have no reading.
///
/// The fit is robust. It uses the form's horizon of rows, and twice as many again and again while
/// their noise would still show in the run, up to a quarter of the rows.
Vector initial_state(const NormalForm& form, DelayLine inputs, const Signals& log, Range rows);

}  // namespace robsid
