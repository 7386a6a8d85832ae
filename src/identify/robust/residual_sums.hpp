#pragma once

#include <functional>

#include "kernels/pass.hpp"

namespace robsid::robust {

/// Weighted sums of the regressors z and the residuals r = y - coef z. Least squares on them is a
/// correction to `coef`, so that each round also refines the rounding errors of the last.
struct ResidualSums {
  Matrix gram;     ///< z z'
  Matrix cross;    ///< r z'
  Matrix squares;  ///< r r'
  double weight = 0;

  void merge(const ResidualSums& later) {
    gram += later.gram;
    cross += later.cross;
    squares += later.squares;
    weight += later.weight;
  }
};

/// Writes the weights of a block's `count` steps.
using Weigh = std::function<void(const Block& block, double* weights)>;

class ResidualSumsPass final : public Pass {
 public:
  /// Only `steps` have any weight. The arguments must outlive the pass.
  ResidualSumsPass(const Matrix& coef, Range steps, const Weigh& weigh)
      : coef_(coef), steps_(steps), weigh_(weigh) {}

  [[nodiscard]] Totals start(const Shape& shape) const override;
  void run(BlockReader& reader, Range blocks, Totals& totals) const override;
  [[nodiscard]] ResidualSums finish(const Totals& totals) const;

 private:
  const Matrix& coef_;
  Range steps_;
  const Weigh& weigh_;
};

}  // namespace robsid::robust
