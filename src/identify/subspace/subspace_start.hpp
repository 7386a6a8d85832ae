#pragma once

#include <optional>

#include "identify/subspace/arx.hpp"
#include "identify/subspace/modal_form.hpp"

namespace robsid::subspace {

/// Predictor-based subspace identification (PBSID, Chiuso 2007). The states are the mixes of an ARX
/// predictor's past that tell most of the outputs to come. No later input enters, so feedback does
/// not bias it. One decomposition serves every order.
class SubspaceStart {
 public:
  SubspaceStart(const Arx& arx, bool direct, Index most_states);

  /// The poles and output directions of a predictor with this wiring, within `radius`. Empty if the
  /// past has fewer directions than `order`.
  [[nodiscard]] std::optional<ModalForm> form(Index order, const Wiring& wiring,
                                              double radius) const;

 private:
  Index states_ = 0;
  Index inputs_;
  Index outputs_;
  bool direct_;
  Matrix gram_;  // of the constant, the inputs, the outputs, the states and the next states
};

}  // namespace robsid::subspace
