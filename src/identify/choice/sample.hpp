#pragma once

#include "robsid/dataset.hpp"
#include "segments/segmented_log.hpp"

namespace robsid::choice {

/// The rows of a log on which its structure is chosen: all of a short log, and of a long one those
/// stretches, spread over it, in which the inputs vary most.
class Sample {
 public:
  /// It has about so many values, and some thousand rows at least.
  Sample(SegmentedLog& log, Index values);

  [[nodiscard]] const Dataset& rows() const { return rows_; }
  [[nodiscard]] bool is_whole() const { return rows_.signals.rows() == log_.segmentation().rows(); }
  /// The scores that the last fit left with those rows; NaN where no step ends.
  [[nodiscard]] Vector scores() const;

 private:
  SegmentedLog& log_;
  std::vector<Index> halves_;
  Dataset rows_;
};

/// How many rows of the log have a reading of some output.
Index count_read_rows(SegmentedLog& log);

}  // namespace robsid::choice
