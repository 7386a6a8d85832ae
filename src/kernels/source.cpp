#include "kernels/source.hpp"

namespace robsid {

std::vector<Range> spread_steps(Index steps, Index wanted, Index stretch) {
  const Index count = (wanted + stretch - 1) / stretch;
  if (count * stretch >= steps) return {{0, steps}};
  std::vector<Range> stretches;
  stretches.reserve(count);
  const Index spare = steps - count * stretch;
  for (Index k = 0; k < count; ++k) {
    const Index begin = k * stretch + spare * (2 * k + 1) / (2 * count);
    stretches.push_back({begin, begin + stretch});
  }
  return stretches;
}

}  // namespace robsid
