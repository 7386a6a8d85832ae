#include "identify/robust/part_sums.hpp"

#include <functional>

#include "core/linalg.hpp"

namespace robsid::robust {
namespace {

/// The steps that open a jump, which the kept steps' model may have all but absorbed.
std::vector<Index> largest_jumps(const Trial& trial) {
  constexpr Index kMostJumps = 24;
  const auto least = static_cast<float>(0.75 * trial.law.limit);
  std::vector<Index> jumps;
  for (Index step = 1; step < std::ssize(trial.size); ++step) {
    if (trial.distance[step] > std::max(least, trial.distance[step - 1])) jumps.push_back(step);
  }
  std::ranges::stable_sort(jumps, std::greater(), [&](Index step) { return trial.distance[step]; });
  jumps.resize(std::min(kMostJumps, std::ssize(jumps)));
  return jumps;
}

std::vector<Index> part_edges(const Trial& trial) {
  constexpr Index kMostOnGrid = 60;
  const Index size = std::ssize(trial.kept);
  const Index grid = std::clamp<Index>(size / 12, 1, kMostOnGrid);
  std::vector<Index> ends = largest_jumps(trial);
  for (Index part = 1; part <= grid; ++part) ends.push_back(part * size / grid);
  std::ranges::sort(ends);
  std::vector<Index> edges{0};
  for (const Index end : ends) {
    const auto last = trial.kept.begin() + end;
    if (std::find(trial.kept.begin() + edges.back(), last, 1) != last) edges.push_back(end);
  }
  edges.back() = size;
  return edges;
}

}  // namespace

PartSums::PartSums(const StepSet& steps, const Trial& trial)
    : edges(part_edges(trial)), counts(Vector::Zero(std::ssize(edges) - 1)) {
  const auto [total, p, n] = steps.shape();
  const Eigen::RowVectorXd kept =
      Eigen::Map<const Eigen::RowVectorX<std::uint8_t>>(trial.kept.data(), total).cast<double>();
  Matrix z = Matrix::Zero(size(), p);
  Matrix y = Matrix::Zero(size(), n);
  for (Index part = 0; part < size(); ++part) {
    for (Index step = edges[part]; step < edges[part + 1];) {
      const Block block = steps.table().block(step / kBlock);
      const auto weights =
          kept.segment(step, std::min(edges[part + 1], block.first + kBlock) - step);
      const auto add = [&](const double* lines, Matrix& sums) {
        const Eigen::Map<const Matrix> values(lines, sums.cols(), kBlock);
        for (Index line = 0; line < sums.cols(); ++line) {
          sums(part, line) +=
              values.row(line).segment(step - block.first, weights.size()).dot(weights);
        }
      };
      add(block.z, z);
      add(block.y, y);
      counts[part] += weights.sum();
      step += weights.size();
    }
  }
  regressors = times_transposed(z, trial.law.root);
  errors = times_transposed(y - times_transposed(z, trial.law.coef), trial.law.whiten);
}

}  // namespace robsid::robust
