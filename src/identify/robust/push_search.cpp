#include "identify/robust/push_search.hpp"

#include <cmath>

#include "core/linalg.hpp"
#include "identify/robust/episodes.hpp"

namespace robsid::robust {
namespace {

/// Where a push may start or end: on a grid, and at the largest jumps. A strong push is only seen
/// with its very first step.
std::vector<Index> possible_edges(const StepSet& steps, const Trial& trial) {
  constexpr Index kMostParts = 60;
  constexpr Index kMostJumps = 16;
  std::vector<Index> edges;
  for (Index step = 0; step < steps.size(); ++step) {
    if (!trial.kept[step] && trial.fails(step)) edges.push_back(step);
  }
  const auto last = edges.begin() + std::min(kMostJumps, std::ssize(edges));
  std::ranges::partial_sort(edges, last, std::greater(),
                            [&](Index step) { return trial.distance[step]; });
  edges.erase(last, edges.end());
  const Index parts = std::min(kMostParts, steps.size() / 12);
  for (Index part = 0; part <= parts; ++part) edges.push_back(part * steps.size() / parts);
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

/// Sums over the kept steps before each edge, a row per edge, in units of the law.
struct SumsToEdges {
  std::vector<Index> edges;
  Vector counts;
  Matrix regressors;
  Matrix errors;

  SumsToEdges(const StepSet& steps, const Trial& trial)
      : edges(possible_edges(steps, trial)), counts(Vector::Zero(std::ssize(edges))) {
    const auto [size, p, n] = steps.shape();
    Matrix sums = Matrix::Zero(counts.size(), p + n);
    const Eigen::RowVectorXd kept =
        Eigen::Map<const Eigen::RowVectorX<std::uint8_t>>(trial.kept.data(), size).cast<double>();
    for (Index edge = 1; edge < counts.size(); ++edge) {
      sums.row(edge) = sums.row(edge - 1);
      counts[edge] = counts[edge - 1];
      for (Index step = edges[edge - 1]; step < edges[edge];) {
        const Block block = steps.table().block(step / kBlock);
        const Index length = std::min(edges[edge], block.first + kBlock) - step;
        const auto add = [&](const double* lines, Index first, Index count) {
          const Eigen::Map<const Matrix> values(lines, count, kBlock);
          for (Index line = 0; line < count; ++line) {
            sums(edge, first + line) += values.row(line)
                                            .segment(step - block.first, length)
                                            .dot(kept.segment(step, length));
          }
        };
        add(block.z, 0, p);
        add(block.y, p, n);
        counts[edge] += kept.segment(step, length).sum();
        step += length;
      }
    }
    const Law& law = trial.law;
    regressors = times_transposed(sums.leftCols(p), law.root);
    errors = times_transposed(sums.rightCols(n) - times_transposed(sums.leftCols(p), law.coef),
                              law.whiten);
  }
};

/// An offset for the steps between two edges.
struct EdgePush {
  Range between;
  double gain = 0;  ///< The squares that it explains, in units of the noise.
  double room = 0;  ///< The squares of its indicator that the regressors leave.
};

EdgePush best_push(const SumsToEdges& sums) {
  const Matrix errors = times_transposed(sums.errors, sums.errors);
  const Matrix regressors = times_transposed(sums.regressors, sums.regressors);
  const Index edges = sums.counts.size();
  const double total = sums.counts[edges - 1];
  const double fewest = std::max<double>(2 * kWindow, total / 20);
  EdgePush best;
  for (Index from = 0; from < edges; ++from) {
    for (Index to = from + 1; to < edges; ++to) {
      const double inside = sums.counts[to] - sums.counts[from];
      if (std::min(inside, total - inside) < fewest) continue;
      const auto squares = [&](const Matrix& products) {
        return products(to, to) + products(from, from) - 2 * products(from, to);
      };
      const double room = std::max(inside - squares(regressors), 1e-6 * inside);
      // A tie goes to the earlier stretch, whatever rounding says.
      if (squares(errors) > (1 + 1e-6) * best.gain * room) {
        best = {{from, to}, squares(errors) / room, room};
      }
    }
  }
  return best;
}

/// The variance of the parts' mean residuals along the push, once it is fitted, as a multiple of
/// that for white noise. It is large for a plant that no linear model describes for long.
double wandering(const SumsToEdges& sums, const EdgePush& push) {
  const auto [from, to] = push.between;
  const Vector offset = (sums.errors.row(to) - sums.errors.row(from)).transpose() / push.room;
  const Vector pull = (sums.regressors.row(to) - sums.regressors.row(from)).transpose();
  const Vector along = sums.errors.lazyProduct(offset.normalized()) +
                       offset.norm() * sums.regressors.lazyProduct(pull);
  double squares = 0;
  double parts = 0;
  for (Index edge = 1; edge < along.size(); ++edge) {
    const double steps = sums.counts[edge] - sums.counts[edge - 1];
    if (steps == 0) continue;
    const double own = edge > from && edge <= to ? offset.norm() * steps : 0;
    squares += std::pow(along[edge] - along[edge - 1] - own, 2) / steps;
    ++parts;
  }
  return squares / parts;
}

}  // namespace

std::optional<Push> find_push(const StepSet& steps, const Trial& trial) {
  constexpr double kLeastSize = 1.2;  // of the noise; less cannot be outlined in a window
  const SumsToEdges sums(steps, trial);
  const EdgePush push = best_push(sums);
  // White noise gains about 25 and 1 per state, and healthy public plants up to this.
  const double innocent = 80 + 6 * static_cast<double>(steps.shape().targets);
  if (push.gain < std::max(innocent / 2, kLeastSize * kLeastSize * push.room) ||
      push.gain < innocent * wandering(sums, push)) {
    return {};
  }
  return Push{{sums.edges[push.between.begin], sums.edges[push.between.end]},
              times(sums.regressors.bottomRows(1), trial.law.root)};
}

}  // namespace robsid::robust
