#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/scratch_file.hpp"
#include "segments/segment.hpp"

namespace robsid {

/// The states of consecutive segments, in memory or in a scratch file. Threads may use different
/// segments at once.
class StateStore {
 public:
  StateStore(Range segments, bool on_disk);

  /// The state itself, or else `room` with the state read into it.
  SegmentState& fetch(Index segment, SegmentState& room);
  /// Follows a change to what fetch() gave.
  void put(Index segment, const SegmentState& state);

 private:
  struct Place {
    Index offset = 0;
    Index capacity = 0;
    Index size = 0;
  };

  Index first_;
  std::vector<SegmentState> states_;
  std::unique_ptr<ScratchFile> file_;
  std::vector<Place> places_;
  std::atomic<Index> end_ = 0;
};

}  // namespace robsid
