#pragma once

// All that the judges of a model see of it. A row holds the outputs and then the inputs, and a
// value that is not finite is missing.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

using Row = std::span<const double>;

/// A model that runs on its inputs alone. It must not outlive the predictor that started it.
class FreeRun {
 public:
  virtual ~FreeRun() = default;

  /// The outputs at the next row, within kDiverged; NaN where the rows before do not suffice.
  virtual const Vector& next(Row row) = 0;
};

/// Follows a log row by row, and predicts each from those before it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// Forgets all rows, as at the start of a run or after a gap in time.
  virtual void reset() = 0;
  /// Takes the next row. Returns whether a step ends there, which the next three then describe.
  virtual bool push(Row row) = 0;

  /// The readings less their prediction; NaN for a missing one.
  [[nodiscard]] virtual const Vector& innovation() const = 0;
  /// The innovation, scaled down to its usual covariance where the prediction was less sure than
  /// usual. Missing readings add nothing to it.
  [[nodiscard]] virtual const Vector& standardised() const = 0;
  /// What a Detector's leverage acts on. It may be empty.
  [[nodiscard]] virtual const Vector& regressors() const = 0;

  /// Whether it keeps bad readings out of the predictions that follow.
  [[nodiscard]] virtual bool screens_readings() const = 0;
  /// Whether its rows have shown where the plant is, so that a prediction may start here.
  [[nodiscard]] virtual bool settled() const = 0;
  /// How many rows back a prediction depends on, if that has a bound.
  [[nodiscard]] virtual std::optional<Index> memory() const = 0;
  /// After so many rows, earlier ones matter little or not at all.
  [[nodiscard]] virtual Index warm_up() const = 0;

  /// Goes on from the rows that were pushed.
  virtual std::unique_ptr<FreeRun> run_on() = 0;
  /// Starts at the first of some unbroken `rows`, from the readings at their beginning.
  virtual std::unique_ptr<FreeRun> run_from_readings(const Signals& log, Range rows) = 0;
  /// Starts as RespondOptions say. Throws InputError if the model has no such state.
  virtual std::unique_ptr<FreeRun> run_from_state(const Vector& state,
                                                  const Vector& inputs_before) = 0;

  /// Each row of `steps` from the readings up to `horizon` rows before it, and the inputs since.
  /// No prediction reaches across the bounds of a stretch, and the other rows are NaN.
  virtual Signals predict_ahead(const Dataset& log, const std::vector<Range>& steps, Index horizon,
                                Context& context) = 0;
};

/// It keeps no reference to `model`.
std::unique_ptr<Predictor> make_predictor(const Model& model);

}  // namespace robsid
