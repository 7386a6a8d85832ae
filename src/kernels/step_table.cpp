#include "kernels/step_table.hpp"

namespace robsid {

StepTable::StepTable(const Shape& shape, bool has_intercept)
    : shape_(shape), has_intercept_(has_intercept), buffer_(blocks() * lines() * kBlock) {
  if (blocks() > 0) std::fill_n(panel(blocks() - 1), lines() * kBlock, 0.0);
}

Vector StepTable::magnitudes() const {
  Vector largest = Vector::Zero(lines() - 1);
  for (Index index = 0; index < blocks(); ++index) {
    const Eigen::Map<const Matrix> values(stored(index), lines() - 1, kBlock);
    largest = largest.cwiseMax(values.leftCols(block(index).count).cwiseAbs().rowwise().maxCoeff());
  }
  return largest;
}

void StepTable::pack(Range steps, Range columns, const double* centre, const double* scale,
                     double* out) const {
  while (steps.size() > 0) {
    const Index start = steps.begin % kBlock;
    const Index count = std::min(steps.size(), kBlock - start);
    for (Index j = 0; j < columns.size(); ++j) {
      const double* line = stored(steps.begin / kBlock) + (columns.begin + j) * kBlock;
      kernels().pack(out + j * kBlock, &line, 1, start, count, centre + j, scale + j);
    }
    steps.begin += count;
    out += count;
  }
}

}  // namespace robsid
