#pragma once

#include <optional>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "robsid/signals.hpp"

namespace robsid {

struct PredictOptions {
  /// Predicts each row from the states read this many steps before, and the inputs since. Without
  /// it the model runs free from the log's first states, and starts again from the readings only
  /// after a gap in time, a seam between runs or a missing input.
  std::optional<Index> horizon{};
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// The states that `model` predicts for each row of `dataset`, with d = 0; NaN where the rows
/// before do not suffice. A prediction that diverges stops growing at kDiverged.
/// Throws InputError if the log's columns or sample time are not the model's.
Signals predict(const Model& model, const Dataset& dataset, const PredictOptions& options = {});

inline constexpr double kDiverged = 1e140;

}  // namespace robsid
