#include "identify/robust/law.hpp"

#include <cmath>

#include "core/gaussian.hpp"
#include "core/linalg.hpp"
#include "kernels/quick_product.hpp"

namespace robsid::robust {
namespace {

/// Fills in the noise from the squares that `count` steps leave after `fitted` coefficients each.
void set_noise(Law& law, const Matrix& squares, double count, Index fitted, const Vector& floor) {
  const auto n = static_cast<double>(squares.rows());
  const double freedom = std::max(count - static_cast<double>(fitted), 1.0);
  law.variance = (squares.diagonal() / freedom).cwiseMax(floor);
  // Too few steps cannot show correlations, and duplicated channels need a little of this too.
  Matrix noise = std::min(freedom / (3 * n), 1 - 1e-10) / freedom * squares;
  noise.diagonal() = law.variance;
  law.whiten = whitener(noise);
  law.limit = hotelling_limit(n, std::max(freedom, 3 * n), kLimitChance);
}

/// The one place where least squares is solved.
struct Correction {
  ResidualSums sums;
  Matrix root;
  Matrix change;
  double ridge = 0;

  Correction(ResidualSums measured, const KnownEntries& known) : sums(std::move(measured)) {
    // Just above rounding: a direction that is never excited gets a huge leverage, and no change.
    ridge = 1e-12 * (sums.weight + 1e-12) + 2e-14 * sums.gram.trace();
    sums.gram.diagonal().array() += ridge;
    root = whitener(sums.gram);
    change = known.any() ? known.change(sums.gram, sums.cross)
                         : quick_times(quick_times_transposed(sums.cross, root), root);
  }

  /// The sum of r r' after the change.
  [[nodiscard]] Matrix squares_left() const {
    const Matrix gain =
        quick_times_transposed(2 * sums.cross - quick_times(change, sums.gram), change);
    return sums.squares - (gain + gain.transpose()) / 2;
  }
};

ResidualSums weighted_sums(const StepSet& steps, Range stretch, const Weigh& weigh,
                           const Matrix& coef) {
  const ResidualSumsPass pass(coef, stretch, weigh);
  return pass.finish(steps.run(pass));
}

}  // namespace

void weigh_kept(const Block& block, const Marks& kept, const double* squares, double* weights) {
  constexpr double kMostSquares = 1e10;
  const std::uint8_t* marks = &kept[block.first];
  if (kernels().largest(squares, block.count) <= kMostSquares) {
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) weights[t] = marks[t];
    return;
  }
  for (Index t = 0; t < block.count; ++t) {
    weights[t] = marks[t] * (kMostSquares / std::max(squares[t], kMostSquares));
  }
}

Matrix correct(const StepSet& steps, Range stretch, const Weigh& weigh, const Matrix& coef) {
  return coef +
         Correction(weighted_sums(steps, stretch, weigh, coef), steps.setting().known).change;
}

Law learn(const StepSet& steps, const Marks& kept, const Matrix& coef) {
  return learn(steps.setting(), coef, [&](const Matrix& at) { return kept_sums(steps, kept, at); });
}

ResidualSums kept_sums(const StepSet& steps, const Marks& kept, const Matrix& coef) {
  const Index p = steps.shape().regressors;
  const Weigh weigh = [&](const Block& block, double* weights) {
    kernels().dots(weights, block.z, block.z, p, block.width);
    weigh_kept(block, kept, weights, weights);
  };
  const Range stretch{std::ranges::find(kept, 1) - kept.begin(),
                      kept.rend() - std::find(kept.rbegin(), kept.rend(), 1)};
  return weighted_sums(steps, stretch, weigh, coef);
}

Law learn(const Setting& setting, const Matrix& coef,
          const std::function<ResidualSums(const Matrix& coef)>& sums_at) {
  constexpr double kCancelled = 1e-7;
  constexpr int kMostRounds = 4;
  const Index p = coef.cols();
  const Vector& floor = setting.floor;
  Law law{.coef = coef};
  for (int round = 1;; ++round) {
    Correction correction(sums_at(law.coef), setting.known);
    const ResidualSums& sums = correction.sums;
    law.coef += correction.change;
    const Matrix left = correction.squares_left();
    // What a large change leaves is lost in its rounding errors, and must be measured again.
    const Vector margin =
        left.diagonal() + sums.weight * floor - kCancelled * sums.squares.diagonal();
    if (round < kMostRounds && margin.minCoeff() < 0) continue;
    law.root = std::move(correction.root);
    law.ridge = correction.ridge;
    law.squares = left.diagonal().cwiseMax(0);
    set_noise(law, left, sums.weight, p, floor);
    return law;
  }
}

Matrix residuals(const StepSet& steps, const Matrix& coef, Range stretch) {
  const auto [size, p, n] = steps.shape();
  Matrix all(n, steps.table().blocks() * kBlock);
  Matrix lines = Matrix::Zero(n, kBlock);
  for (Index index = stretch.begin / kBlock; index < block_count(stretch.end); ++index) {
    const Block block = steps.table().block(index);
    kernels().residual(lines.data(), block.y, coef.data(), n, block.z, p, block.width);
    for (Index state = 0; state < n; ++state) {
      std::copy_n(&lines(state, 0), kBlock, &all(state, block.first));
    }
  }
  return all;
}

Vector lasting_variance(const StepSet& steps, const Law& law, const Marks& kept) {
  constexpr Index kSpan = 16;
  const Matrix residual = residuals(steps, law.coef, {0, steps.size()});
  std::vector<Index> at;
  for (Index step = 0; step < steps.size(); ++step) {
    if (kept[step]) at.push_back(step);
  }
  Vector variance = law.variance;
  if (std::ssize(at) < 2 * kSpan) return variance;
  for (Index state = 0; state < residual.rows(); ++state) {
    const double* line = &residual(state, 0);
    double sum = 0;
    double squares = 0;
    for (Index k = 0; k < std::ssize(at); ++k) {
      sum += line[at[k]] - (k < kSpan ? 0 : line[at[k - kSpan]]);
      squares += sum * sum;
    }
    variance[state] =
        steps.setting().floor[state] + squares / static_cast<double>(kSpan * at.size());
  }
  return variance;
}

Matrix transition(const StepSet& steps, const Matrix& coef) {
  return quick_times(coef, steps.setting().form.frame.basis->leftCols(coef.rows()));
}

}  // namespace robsid::robust
