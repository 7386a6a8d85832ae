#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// A stretch of one segment's steps, as part of a selection from the whole log.
struct Pick {
  Index segment = 0;
  Range steps{};
  Index at = 0;  ///< Where it starts in the selection.
};

/// Those of the ascending `picks` that lie in a segment.
inline std::span<const Pick> picks_in(Index segment, std::span<const Pick> picks) {
  return std::ranges::equal_range(picks, segment, {}, &Pick::segment);
}

inline std::vector<Range> steps_of(std::span<const Pick> picks) {
  std::vector<Range> steps;
  steps.reserve(picks.size());
  for (const Pick& pick : picks) steps.push_back(pick.steps);
  return steps;
}

/// Numbers steps through the whole log, where each segment counts its own from zero.
class Numbering {
 public:
  explicit Numbering(const std::vector<Index>& counts = {}) : first_(counts.size() + 1) {
    std::inclusive_scan(counts.begin(), counts.end(), first_.begin() + 1);
  }

  [[nodiscard]] Index total() const { return first_.back(); }

  /// The ascending `steps`, cut where segments meet.
  [[nodiscard]] std::vector<Pick> picks(std::span<const Range> steps) const {
    std::vector<Pick> found;
    Index at = 0;
    for (Range rest : steps) {
      while (rest.size() > 0) {
        const auto next = std::ranges::upper_bound(first_, rest.begin);
        const Index end = std::min(rest.end, *next);
        found.push_back({next - first_.begin() - 1, {rest.begin - next[-1], end - next[-1]}, at});
        at += end - std::exchange(rest.begin, end);
      }
    }
    return found;
  }

  /// The reverse.
  [[nodiscard]] Range steps(const Pick& pick) const {
    return {first_[pick.segment] + pick.steps.begin, first_[pick.segment] + pick.steps.end};
  }

 private:
  std::vector<Index> first_;
};

}  // namespace robsid
