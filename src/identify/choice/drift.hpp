#pragma once

#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"

namespace robsid::choice {

/// A mode that outlasts the runs is a drift or a run's own level, unless the log shows that the
/// inputs drive it. Its gain is their effect over a rate near zero, so that a chance effect would
/// swamp the plant's gain. Returns the free run `form`, with such modes cut off from the inputs.
subspace::ModalForm with_undriven_drift(const subspace::ModalForm& form,
                                        const subspace::Records& records);

}  // namespace robsid::choice
