#pragma once

#include <optional>

#include "identify/subspace/arx.hpp"
#include "identify/subspace/modal_form.hpp"

namespace robsid::subspace {

/// The poles and output directions of a free run, by MOESP with past outputs as instruments
/// (Verhaegen 1994), from a regression on plain lags. It needs an open loop. In return it has no
/// bias from cutting off the past, which on a long log outweighs all else. Empty if the lags are
/// too few.
std::optional<ModalForm> moesp_start(const Arx& arx, Index order, const Wiring& wiring,
                                     double radius);

}  // namespace robsid::subspace
