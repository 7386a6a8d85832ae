#include "identify/robust/residual_sums.hpp"

#include <algorithm>

#include "core/linalg.hpp"

namespace robsid::robust {

Totals ResidualSumsPass::start(const Shape& shape) const {
  const auto [steps, p, n] = shape;
  return {.sums = std::vector<double>(p * p + n * p + n * n + 1)};
}

void ResidualSumsPass::run(BlockReader& reader, Range blocks, Totals& totals) const {
  const Kernels& kernel = kernels();
  const auto [steps, p, n] = reader.shape();
  Parts parts(totals.sums.data());
  double* gram = parts.take(p * p);
  double* cross = parts.take(n * p);
  double* squares = parts.take(n * n);
  double& weight = *parts.take(1);
  Panel panel(1 + n + std::max(p, n));
  double* weights = panel.line(0);
  double* residual = panel.line(1);
  double* weighted = panel.line(1 + n);
  const Index last = std::min(blocks.end, block_count(steps_.end));
  for (Index index = std::max(blocks.begin, steps_.begin / kBlock); index < last; ++index) {
    const Block block = reader.read(index);
    weigh_(block, weights);
    std::fill(weights, weights + std::max<Index>(steps_.begin - block.first, 0), 0.0);
    std::fill(weights + std::min(block.count, steps_.end - block.first), weights + block.width,
              0.0);
    const double total = Eigen::Map<const Vector>(weights, block.width).sum();
    if (total == 0) continue;
    weight += total;
    kernel.residual(residual, block.y, coef_.data(), n, block.z, p, block.width);
    kernel.scale(weighted, block.z, p, weights, block.width);
    kernel.gram(gram, weighted, block.z, p, block.width);
    kernel.cross(cross, residual, n, weighted, p, block.width);
    kernel.scale(weighted, residual, n, weights, block.width);
    kernel.gram(squares, weighted, residual, n, block.width);
  }
}

ResidualSums ResidualSumsPass::finish(const Totals& totals) const {
  const Index n = coef_.rows();
  const Index p = coef_.cols();
  Parts parts(totals.sums.data());
  return {.gram = symmetric_from_lower(parts.take(p * p), p),
          .cross = Eigen::Map<const Matrix>(parts.take(n * p), n, p),
          .squares = symmetric_from_lower(parts.take(n * n), n),
          .weight = *parts.take(1)};
}

}  // namespace robsid::robust
