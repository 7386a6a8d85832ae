#include "kernels/source.hpp"

namespace robsid {

Shape Frame::apply(Shape shape) const {
  if (regressors) {
    shape.regressors = 0;
    for (const Range& shown : *regressors) shape.regressors += shown.size();
  }
  return {shape.steps, basis ? basis->rows() : shape.regressors, target ? 1 : shape.targets};
}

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
