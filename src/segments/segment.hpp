#pragma once

#include <cstdint>
#include <optional>

#include "kernels/signal_source.hpp"
#include "robsid/findings.hpp"
#include "segments/estimator_state.hpp"
#include "segments/segmentation.hpp"

namespace robsid {

/// The steps that end in a segment, under one structure.
struct SegmentSteps {
  Structure structure{};
  std::vector<Range> rows{};  ///< Of the window.
};

/// The model's own steps, or those with the longer history that instruments need.
enum StepChoice : std::uint8_t { kOwnSteps, kLongerSteps };

/// The least score of a step that uses a frozen or clipped reading.
inline constexpr float kStuckScore = 2;

/// What a fit keeps with a segment from one pass to the next. The arrays are per own step.
struct SegmentState {
  std::vector<double> limits{};  ///< Of each column's absolute values; empty for none.
  SegmentSteps own{};
  SegmentSteps longer{};
  std::vector<float> scores{};         ///< Final once the log is screened.
  std::vector<StuckReadings> stuck{};  ///< By hold, in rows of the log.
  EstimatorState estimator{};

  [[nodiscard]] const SegmentSteps& steps(StepChoice choice) const {
    return choice == kOwnSteps ? own : longer;
  }
};

class LocalSegments;

/// One segment during one visit. Its rows and its state are fetched when they are first used.
class Segment {
 public:
  Segment(LocalSegments& log, Index index, Context& context);

  [[nodiscard]] Index index() const { return index_; }
  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] Index log_rows() const;

  /// The segment's own rows and a few around them, within the state's limits.
  [[nodiscard]] const Dataset& window() const;
  /// The log's row at which the window starts.
  [[nodiscard]] Index origin() const { return window_rows_.begin; }
  /// The segment's own rows, in the window.
  [[nodiscard]] Range own() const { return own_; }

  [[nodiscard]] const SegmentState& state() const;
  [[nodiscard]] SegmentState& edit();
  /// Puts away the state, if it was edited.
  void close();

  /// Its steps are numbered from zero, and their rows are the log's.
  [[nodiscard]] SignalSource source(StepChoice choice) const;

 private:
  LocalSegments* log_;
  Index index_;
  Context* context_;
  Range window_rows_;
  Range own_;
  mutable std::optional<Dataset> window_;
  mutable SegmentState fetched_;
  mutable SegmentState* state_ = nullptr;
  bool edited_ = false;
};

}  // namespace robsid
