#include "segments/local_segments.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace robsid {

LocalSegments::LocalSegments(const Dataset& dataset, Index history, Context& context)
    : LocalSegments(dataset, {dataset.signals.rows(), history},
                    {0, Segmentation(dataset.signals.rows(), history).count()}, context) {}

LocalSegments::LocalSegments(const Dataset& window, const Segmentation& segmentation,
                             Range segments, Context& context)
    : SegmentedLog(window, segmentation, context),
      segments_(segments),
      states_(segments, !window.signals.in_memory()) {}

Dataset LocalSegments::fetch_rows(Range rows) const {
  const Index origin = segmentation().window_of(segments_).begin;
  return slice_readings(head(), {rows.begin - origin, rows.end - origin});
}

void LocalSegments::for_each(const std::function<void(Segment&)>& visit) {
  Context& context = this->context();
  // Segments start in their order, so that few answers wait for an earlier one.
  std::atomic<Index> next = segments_.begin;
  const auto work = [&](Index /*lane*/) {
    try {
      for (Index index = next++; index < segments_.end; index = next++) {
        context.poll();
        Segment segment(*this, index, context);
        visit(segment);
        segment.close();
      }
    } catch (...) {
      next = segments_.end;
      throw;
    }
  };
  // With few segments, the threads are of more use within each.
  context.parallel_for(2 * segments_.size() > context.threads() ? context.threads() : 1, work);
}

std::any LocalSegments::answer(const Question& question) {
  std::any merged;
  std::map<Index, std::any> waiting;
  Index due = segments_.begin;
  std::mutex mutex;
  for_each([&](Segment& segment) {
    std::any own = question.visit(segment);
    const std::scoped_lock lock(mutex);
    waiting.emplace(segment.index(), std::move(own));
    for (; !waiting.empty() && waiting.begin()->first == due; ++due) {
      question.add(merged, waiting.begin()->second);
      waiting.erase(waiting.begin());
    }
  });
  return merged;
}

}  // namespace robsid
