#pragma once

#include <optional>
#include <string>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "robsid/types.hpp"

namespace robsid {

struct ValidateOptions {
  Index horizon = 10;   ///< The k of the k-step prediction.
  Index first_row = 0;  ///< Earlier rows only start the predictions, as the part that was fitted.
  /// The steps to leave out of the "unflagged" figures. By default the model's own alarms.
  std::optional<Mask> flagged{};
  Vector labels{};  ///< Per row: 0 if healthy, NaN if unknown, else faulty. Empty for no labels.
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// How well one kind of prediction follows each state, as 100 (1 - |y - yhat| / |y - mean y|):
/// 100 is perfect, and 0 is no better than the mean. NaN for a state that does not move.
struct PredictionFit {
  std::optional<Index> horizon{};  ///< Empty for a free run.
  /// Whether the predictions cross no flagged step. A free run then starts again after each.
  bool unflagged = false;
  Index rows = 0;  ///< How many were predicted.
  Vector fit{};
  Vector hold{};  ///< The same figure for holding the last reading that the prediction used.
  Vector rmse{};  ///< In the states' own units.
};

/// The flagged rows against the labels, over the rows with a label. A ratio of nothing is NaN.
struct Detection {
  Index hits = 0;
  Index false_alarms = 0;
  Index misses = 0;
  Index quiet = 0;  ///< Healthy, and not flagged.
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double false_alarm_rate = 0;
  Index faults = 0;        ///< Stretches of faulty rows.
  Index faults_found = 0;  ///< Those with a flagged row.
  double mean_delay = 0;   ///< The steps from their start to that row.
};

struct Validation {
  std::vector<std::string> states{};
  Range rows{};                    ///< The rows of the log that were judged.
  std::optional<Index> flagged{};  ///< How many of them; empty if the model cannot flag.
  /// One step, k steps and a free run; then the same over the unflagged steps, if there are flags.
  std::vector<PredictionFit> fits{};
  std::optional<Detection> detection{};
};

/// Tests a model on a log. Memory is that of one copy of the states.
/// Throws InputError if the log's columns or sample time are not the model's, or it has no step.
Validation validate(const Model& model, const Dataset& dataset,
                    const ValidateOptions& options = {});

/// The rows of `dataset` before its last `share`, to fit on. They keep their numbers, so that
/// `first_row` can say where the held-out rows begin.
Dataset without_holdout(const Dataset& dataset, double share);

/// "1 step", "10 steps" or "free run".
std::string horizon_name(const PredictionFit& fit);

/// Tables for people.
std::string summary(const Validation& validation);
std::string to_json(const Validation& validation);

}  // namespace robsid
