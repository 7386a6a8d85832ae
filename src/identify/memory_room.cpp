#include "identify/memory_room.hpp"

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "segments/segmentation.hpp"

namespace robsid {

int affordable_threads(const Dataset& dataset, Index history, int threads) {
  const Index limit = dataset.signals.memory_limit();
  const Index rows = Segmentation(dataset.signals.rows(), history).window_of({0, 1}).size();
  constexpr Index kPerThread = 12 << 20U;
  return threads_within(limit, kPerThread + 16 * rows * dataset.signals.cols(), threads);
}

void require_room(const Dataset& dataset, const Shape& shape) {
  const Index limit = dataset.signals.memory_limit();
  // The samples of a search, in a few copies, and its sums.
  const Index width = shape.regressors + shape.targets;
  const Index needed =
      kLeastMemory / 2 + 32 * width * std::max<Index>(6'000, 40 * shape.regressors);
  require(limit == 0 || needed <= limit,
          "a model with {} needs about {} beside the log, and the memory limit is {}",
          counted(shape.regressors, "regressor"), size_text(needed), size_text(limit));
}

}  // namespace robsid
