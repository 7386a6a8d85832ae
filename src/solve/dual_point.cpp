#include "solve/dual_point.hpp"

#include <algorithm>

namespace robsid {
namespace {

/// Subtracts step * z from each row of a dual candidate, and sums g z' of what is left.
class BalancingPass final : public Pass {
 public:
  BalancingPass(Matrix& dual, const Matrix& step) : dual_(dual), step_(step) {}

  [[nodiscard]] Totals start(const Shape& /*shape*/) const override {
    return {.sums = std::vector<double>(step_.size())};
  }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const auto [steps, p, n] = reader.shape();
    Matrix lines(n, kBlock);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      auto rows = dual_.middleRows(block.first, block.count);
      lines.setZero();
      lines.leftCols(block.count) = rows.transpose();
      kernels().residual(lines.data(), lines.data(), step_.data(), n, block.z, p, block.width);
      kernels().cross(totals.sums.data(), lines.data(), n, block.z, p, block.width);
      rows = lines.leftCols(block.count).transpose();
    }
  }

 private:
  Matrix& dual_;
  const Matrix& step_;
};

}  // namespace

Matrix feasible_dual(const Problem& problem, const DualCandidate& candidate, Context& context) {
  const auto [steps, p, n] = problem.shape();
  if (!candidate) return Matrix::Zero(steps, n);
  Matrix dual = candidate(problem.view(), context);
  Matrix step = Matrix::Zero(n, p);
  for (int round = 0; round < 3; ++round) {
    const Totals totals = problem.view().run(BalancingPass(dual, step), context);
    step = problem.least_squares_step(Eigen::Map<const Matrix>(totals.sums.data(), n, p));
  }
  constexpr double kRoundingMargin = 1 + 1e-15;
  return dual / std::max(1.0, kRoundingMargin * dual.rowwise().norm().maxCoeff());
}

}  // namespace robsid
