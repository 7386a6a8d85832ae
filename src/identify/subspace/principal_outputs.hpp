#pragma once

#include <optional>

#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"

namespace robsid::subspace {

/// Many outputs share few modes, so a search for the dynamics needs only their principal
/// components. Few outputs are left as they are.
class PrincipalOutputs {
 public:
  /// `records` must outlive it.
  explicit PrincipalOutputs(const Records& records);

  [[nodiscard]] const Records& records() const { return narrow_ ? *narrow_ : all_; }
  /// Other records of the same plant, in these components.
  [[nodiscard]] Records narrowed(Records records) const { return along(axes_, std::move(records)); }
  [[nodiscard]] Vector narrowed_variance(const Vector& variance) const;
  /// A Kalman gain on the components as one on all outputs.
  [[nodiscard]] Matrix widened_gain(const Matrix& gain) const;
  /// A predictor of records() as one of all outputs, with C and H by least squares on `rows`, which
  /// have the same runs.
  [[nodiscard]] ModalForm widened(ModalForm form, const Records& rows) const;

  /// A row per component; empty if the outputs are left as they are.
  [[nodiscard]] const Matrix& axes() const { return axes_; }
  static Records along(const Matrix& axes, Records records);

 private:
  const Records& all_;
  Matrix axes_;
  std::optional<Records> narrow_;
};

}  // namespace robsid::subspace
