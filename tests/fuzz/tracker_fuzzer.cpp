// A tracker's state that is accepted must be safe to go on from, and to save again.
#include <cstdlib>

#include "json_fuzzing.hpp"

void robsid::read_and_use(std::string_view text) {
  Tracker tracker(tracker_state_from_json(text));
  tracker.set_execution(1, {});
  track(tracker, without_holdout(log_for(tracker.layout()), 0.7), [](Index, const TrackedStep&) {});
  if (const auto model = tracker.model()) summary(TrackReport{.model = *model});
  if (tracker.rows() > Index{1} << 53U) return;  // The file's limit, which no stream reaches.
  try {
    tracker_state_from_json(to_json(tracker.state()));
  } catch (const InputError&) {
    std::abort();
  }
}
