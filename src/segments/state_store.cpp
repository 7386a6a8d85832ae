#include "segments/state_store.hpp"

#include "segments/wire_types.hpp"

namespace robsid {

ROBSID_WIRE(StuckReadings, state, rows)
ROBSID_WIRE(SegmentSteps, structure, rows)
ROBSID_WIRE(SegmentState, limits, own, longer, scores, stuck, estimator)

StateStore::StateStore(Range segments, bool on_disk)
    : first_(segments.begin),
      states_(on_disk ? 0 : segments.size()),
      file_(on_disk ? std::make_unique<ScratchFile>() : nullptr),
      places_(on_disk ? segments.size() : 0) {}

SegmentState& StateStore::fetch(Index segment, SegmentState& room) {
  if (!file_) return states_[segment - first_];
  const Place& place = places_[segment - first_];
  if (place.size > 0) {
    std::string bytes(place.size, '\0');
    file_->read(place.offset, bytes.data(), place.size);
    Reader in(bytes);
    in(room);
  }
  return room;
}

void StateStore::put(Index segment, const SegmentState& state) {
  if (!file_) return;
  Place& place = places_[segment - first_];
  Writer out;
  out.text.reserve(place.capacity);
  out(state);
  place.size = std::ssize(out.text);
  if (place.size > place.capacity) {
    // The later arrays of a screening then fit as well.
    place.capacity = place.size + place.size / 2;
    place.offset = end_.fetch_add(place.capacity);
  }
  file_->write(place.offset, out.text.data(), place.size);
}

}  // namespace robsid
