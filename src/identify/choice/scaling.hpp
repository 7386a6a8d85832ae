#pragma once

#include <vector>

#include "identify/readings/sensor.hpp"
#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"
#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "robsid/regress.hpp"

namespace robsid::choice {

/// Takes a log's values to records that know no units or zero points, and models back.
struct Scaling {
  std::vector<Sensor> columns;  ///< The outputs and then the inputs.
  Index outputs = 0;
  /// The inputs that are constant or follow from earlier ones. Their records are zero.
  std::vector<Redundancy> redundant{};
  /// Whether the inputs' values far outside their range are real. If not, they count as lost.
  bool has_pulses = false;

  /// The records of `sample` go to `records`. Without an offset, zero points matter, and stay.
  static Scaling of(const Dataset& sample, bool offset, subspace::Records& records);

  [[nodiscard]] Vector centres(Range of) const;
  [[nodiscard]] Vector spreads(Range of) const;
  [[nodiscard]] Range output_columns() const { return {0, outputs}; }
  [[nodiscard]] Range input_columns() const { return {outputs, std::ssize(columns)}; }

  /// A gap in time starts a new run, and so does the end of a long loss of an input. In a short one
  /// the input is held.
  [[nodiscard]] subspace::Records records(const Dataset& log) const;
};

/// The state-space model of a predictor, in the log's units, with the outputs as its first states
/// as far as they are independent. `gain` is in the basis of `form`, and `innovations` is the
/// covariance of the records' one-step errors.
Model state_space_model(const subspace::ModalForm& form, const Matrix& gain,
                        const Matrix& innovations, const Vector& state_spreads,
                        const Scaling& scaling, const Dataset& head);

}  // namespace robsid::choice
