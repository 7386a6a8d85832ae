#include "segments/segment.hpp"

#include <cmath>

#include "segments/local_segments.hpp"

namespace robsid {
namespace {

Signals clamped(const Signals& signals, const std::vector<double>& limits) {
  const auto fill = [&](Range rows, double* table, Index stride) {
    for (Index col = 0; col < signals.cols(); ++col) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        const double value = signals.column(col)[row];
        table[col * stride + row] =
            std::isfinite(value) ? std::clamp(value, -limits[col], limits[col]) : value;
      }
    }
  };
  return {signals.rows(), signals.cols(), fill, 1};
}

}  // namespace

Segment::Segment(LocalSegments& log, Index index, Context& context)
    : log_(&log),
      index_(index),
      context_(&context),
      window_rows_(log.segmentation().window_of({index, index + 1})),
      own_(log.segmentation().rows_of({index, index + 1})) {
  own_ = {own_.begin - origin(), own_.end - origin()};
}

Index Segment::log_rows() const { return log_->segmentation().rows(); }

const Dataset& Segment::window() const {
  if (!window_) {
    window_ = log_->fetch_rows(window_rows_);
    if (!state().limits.empty()) window_->signals = clamped(window_->signals, state().limits);
  }
  return *window_;
}

const SegmentState& Segment::state() const {
  if (state_ == nullptr) state_ = &log_->states().fetch(index_, fetched_);
  return *state_;
}

SegmentState& Segment::edit() {
  std::ignore = state();
  edited_ = true;
  return *state_;
}

void Segment::close() {
  if (edited_) log_->states().put(index_, *state_);
}

SignalSource Segment::source(StepChoice choice) const {
  const SegmentSteps& steps = state().steps(choice);
  return {window(), steps.structure, steps.rows, origin()};
}

}  // namespace robsid
