#pragma once

#include <optional>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "robsid/signals.hpp"

namespace robsid {

struct PredictOptions {
  /// Predicts each row from the readings up to this many steps before, and the inputs since.
  /// Without it the model runs free from the log's first readings, and starts again from the
  /// readings only after a gap in time, a seam between runs or, with lags, a missing input. A
  /// state-space model fits its first state to the first rows, and holds a missing input.
  std::optional<Index> horizon{};
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// The states that `model` predicts for each row of `dataset`, with d = 0; NaN where the rows
/// before do not suffice. A prediction that diverges stops growing at kDiverged.
/// Throws InputError if the log's columns or sample time are not the model's.
Signals predict(const Model& model, const Dataset& dataset, const PredictOptions& options = {});

struct RespondOptions {
  /// Where the model is at the first row. In state space it is s. With lags it is the outputs
  /// there, and may go on with those of the rows before, newest first; otherwise they were the
  /// same. Empty for a start from rest, in the equilibrium of `inputs_before`.
  Vector state{};
  Vector inputs_before{};  ///< The inputs before the first row. By default that row's own.
  Progress progress{};
};

/// The outputs of `model`, with no noise or disturbance, at each row of `inputs` (T by m; m may be
/// 0). Throws InputError if a size is wrong or a value is missing, and if a model that integrates
/// is to start from rest although its offset or `inputs_before` drive it.
Matrix respond(const Model& model, MatrixView inputs, const RespondOptions& options = {});

/// The same for the inputs of a log, whose outputs are not used and may be absent. Each run starts
/// afresh. Returns a log of the outputs, at the model's own step. A gap in time throws InputError.
Dataset respond(const Model& model, const Dataset& log, const RespondOptions& options = {});

/// The RespondOptions::state of a plant that reads `outputs` and has been there a while: of all
/// such states, the one from which the outputs move least at first. `inputs` are those of that row,
/// and `inputs_before` by default the same.
Vector state_reading(const Model& model, const Vector& outputs, const Vector& inputs,
                     const Vector& inputs_before = {});

inline constexpr double kDiverged = 1e140;

}  // namespace robsid
