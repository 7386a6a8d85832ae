#pragma once

#include <algorithm>

#include "robsid/types.hpp"

namespace robsid {

/// How a log is cut into segments of rows. That depends on its length and the lags alone, and no
/// test looks across a border, so a fit is the same in memory, on disk and on a cluster.
class Segmentation {
 public:
  /// A step reaches up to `history` rows back.
  Segmentation(Index rows, Index history) : rows_(rows), lead_(std::max<Index>(history, 2)) {
    // A segment of a dozen columns stays in a core's cache.
    constexpr Index kUsualRows = 8'192;
    const Index size = std::max(kUsualRows, 4 * lead_);
    count_ = rows <= 2 * size ? 1 : (rows + size - 1) / size;
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index lead() const { return lead_; }
  [[nodiscard]] Index count() const { return count_; }

  [[nodiscard]] Index first_row(Index segment) const {
    return rows_ / count_ * segment + std::min(segment, rows_ % count_);
  }
  [[nodiscard]] Range rows_of(Range segments) const {
    return {first_row(segments.begin), first_row(segments.end)};
  }
  /// Their rows, those that their first step uses, and the row after.
  [[nodiscard]] Range window_of(Range segments) const {
    const Range own = rows_of(segments);
    return {std::max<Index>(own.begin - lead_, 0), std::min(own.end + 1, rows_)};
  }

 private:
  Index rows_;
  Index lead_;
  Index count_ = 1;
};

}  // namespace robsid
