#pragma once

#include <algorithm>

#include "kernels/local_source.hpp"

namespace robsid {

/// Views a panel of regressors, targets and row numbers as block `index` of a regression.
inline Block panel_block(const double* panel, const Shape& shape, Index index) {
  const Index count = std::min(kBlock, shape.steps - index * kBlock);
  return {.z = panel,
          .y = panel + shape.regressors * kBlock,
          .rows = panel + (shape.regressors + shape.targets) * kBlock,
          .first = index * kBlock,
          .count = count,
          .width = padded_width(count)};
}

/// Steps in memory, as ready blocks. Work that needs state per step runs on one of these.
class StepTable final : public LocalSource {
 public:
  /// Leaves the steps to be written; the padding of the last block is zero.
  explicit StepTable(const Shape& shape, bool has_intercept = false);

  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] bool has_intercept() const override { return has_intercept_; }
  [[nodiscard]] Vector magnitudes() const override;

  [[nodiscard]] Index blocks() const { return block_count(shape_.steps); }
  [[nodiscard]] Block block(Index index) const { return panel_block(stored(index), shape_, index); }
  /// A block's lines, to write to: the regressors, the targets and the row numbers.
  [[nodiscard]] double* panel(Index block) { return buffer_.data() + block * lines() * kBlock; }

  /// One value; `column` counts the lines of a panel.
  [[nodiscard]] double at(Index step, Index column) const {
    return stored(step / kBlock)[column * kBlock + step % kBlock];
  }
  [[nodiscard]] double& at(Index step, Index column) {
    return panel(step / kBlock)[column * kBlock + step % kBlock];
  }

 private:
  [[nodiscard]] Index lines() const { return shape_.regressors + shape_.targets + 1; }
  [[nodiscard]] const double* stored(Index block) const override {
    return buffer_.data() + block * lines() * kBlock;
  }
  void pack(Range steps, Range columns, const double* centre, const double* scale,
            double* out) const override;

  Shape shape_;
  bool has_intercept_;
  Buffer buffer_;
};

}  // namespace robsid
