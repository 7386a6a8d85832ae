#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The tests of one step, each as a multiple of its limit.
struct StepScore {
  double score = 0;  ///< The larger test, or 10 at least while a constant column is off its value.
  double spike = 0;  ///< This step alone.
  double drift = 0;  ///< The mean of the last steps, which shows a small lasting fault.

  [[nodiscard]] bool alarm() const { return score > 1; }
};

/// Scores a log row by row, causally and in constant memory. A row costs O((n + p)^2).
class Monitor {
 public:
  /// Without a `false_alarm_rate`, it uses the model's own.
  /// Throws InputError if the model has no detector, as one that was written by hand.
  explicit Monitor(const Model& model, std::optional<double> false_alarm_rate = {});
  Monitor(Monitor&&) noexcept;
  Monitor& operator=(Monitor&&) noexcept;
  ~Monitor();

  /// Takes the next row: the states and then the inputs, NaN where missing. Empty if no usable step
  /// ends at this row. Throws InputError if the row has another length.
  std::optional<StepScore> push(std::span<const double> row);
  /// The next row follows a gap in time: the lags start again, and the running test goes on.
  void skip_gap();
  /// The next row starts another run: all earlier rows are forgotten.
  void restart();

  /// The estimated d of the last step that was scored.
  [[nodiscard]] const Vector& disturbance() const;
  /// The columns that account for that step's score, the most involved first.
  [[nodiscard]] std::vector<std::string> channels() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

struct ScoreOptions {
  std::optional<double> false_alarm_rate{};  ///< By default the model's own.
  Progress progress{};
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
};

/// An entry per row, for the step that ends there.
struct Scores {
  Vector scores{};  ///< NaN where no usable step ends.
  Mask alarms{};    ///< The scores above 1.
};

/// Runs a Monitor over each run of `dataset`, whose columns must be the model's, in its order.
/// If the model's own log was thinned, so is this one, and the rows between have no score.
Scores score(const Model& model, const Dataset& dataset, const ScoreOptions& options = {});

}  // namespace robsid
