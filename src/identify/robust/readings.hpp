#pragma once

#include <span>
#include <vector>

#include "segments/segmented_log.hpp"

namespace robsid::robust {

/// One column of a segment. Rows count from the start of its window.
struct Readings {
  Readings(const Segment& segment, Index column)
      : values(segment.window().signals.column(column)),
        own(segment.own()),
        origin(segment.origin()),
        log_rows(segment.log_rows()) {}

  [[nodiscard]] std::span<const double> own_values() const {
    return values.subspan(own.begin, own.size());
  }
  /// The first own row whose row in the log is a multiple of `stride`.
  [[nodiscard]] Index first_multiple(Index stride) const {
    return (origin + own.begin + stride - 1) / stride * stride - origin;
  }

  std::span<const double> values;  ///< The own ones, two or more before and one after, if any.
  Range own;
  Index origin;
  Index log_rows;
};

/// A probe that needs nothing but its column.
struct WholeColumn {
  Index column = 0;
};

template <auto kMeasure, class Probe>
auto measure_segment(const Segment& segment, const std::vector<Probe>& probes) {
  Each<decltype(kMeasure(Readings(segment, 0), probes[0]))> found;
  found.answers.resize(probes.size());
  std::ignore = segment.window();  // It is fetched before threads share it.
  segment.context().parallel_for(std::ssize(probes), [&](Index k) {
    found.answers[k] = kMeasure(Readings(segment, probes[k].column), probes[k]);
  });
  return found;
}

/// kMeasure(readings, probe) for each probe's column, over the whole log. It takes one pass, or
/// none without probes.
template <auto kMeasure, class Probe>
auto measure_columns(SegmentedLog& log, const std::vector<Probe>& probes) {
  using Answers = decltype(log.ask<measure_segment<kMeasure, Probe>>(probes).answers);
  return probes.empty() ? Answers() : log.ask<measure_segment<kMeasure, Probe>>(probes).answers;
}

}  // namespace robsid::robust
