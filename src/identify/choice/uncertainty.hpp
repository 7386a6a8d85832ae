#pragma once

#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"

namespace robsid::choice {

/// Inputs for half as many rows as `records`, of which each in turn steps up and stays. The steps
/// are of the inputs' spread, or less if they would move the outputs of `form` by more than theirs.
subspace::Records staircase(const subspace::ModalForm& form, const subspace::Records& records);

/// How far a free-running model's parameters leave its response to steps in doubt, per unit of
/// white noise on `records`: the mean variance of that response over the noise's, tr(H^-1 H_steps)
/// per cell (Akaike's final prediction error, on new inputs). It is about parameters / cells where
/// the log has such steps, and large for a slow pole or a gain that the log cannot vouch for.
double step_uncertainty(const subspace::ModalForm& form, const subspace::Records& records,
                        const Vector& variance);

}  // namespace robsid::choice
