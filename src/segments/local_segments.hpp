#pragma once

#include "segments/segmented_log.hpp"
#include "segments/state_store.hpp"

namespace robsid {

/// The segments that this process has, in memory or on disk. Their states are where their rows are.
class LocalSegments final : public SegmentedLog {
 public:
  /// A whole log, whose steps reach up to `history` rows back.
  LocalSegments(const Dataset& dataset, Index history, Context& context);
  /// Some `segments` of a log; `window` has the rows that they need.
  LocalSegments(const Dataset& window, const Segmentation& segmentation, Range segments,
                Context& context);

  [[nodiscard]] bool is_local() const override { return true; }
  /// The answer does not depend on the number of threads.
  std::any answer(const Question& question) override;
  /// Visits the segments in any order, on several threads.
  void for_each(const std::function<void(Segment&)>& visit);

  [[nodiscard]] Range own_rows() const { return segmentation().rows_of(segments_); }
  /// Some rows of the log, as from slice_readings().
  [[nodiscard]] Dataset fetch_rows(Range rows) const;
  [[nodiscard]] StateStore& states() { return states_; }

 private:
  Range segments_;
  StateStore states_;
};

}  // namespace robsid
