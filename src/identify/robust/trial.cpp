#include "identify/robust/trial.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/quick_product.hpp"

namespace robsid::robust {
namespace {

// Distances beyond the limit are counted in bins, four to a doubling.
constexpr Index kBinsPerShell = 4;
constexpr Index kTailBins = 64;

class JudgePass final : public Pass {
 public:
  JudgePass(const StepSet& steps, Trial& trial)
      : steps_(steps),
        trial_(trial),
        echo_(quick_times(trial.law.whiten, transition(steps, trial.law.coef))) {}

  [[nodiscard]] Totals start(const Shape& /*shape*/) const override {
    return {.sums = std::vector<double>(kTailBins)};
  }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const Kernels& kernel = kernels();
    const Law& law = trial_.law;
    const auto [steps, p, n] = reader.shape();
    Panel panel(4 + n + std::max(p, n));
    const Lines lines{panel.line(0), panel.line(1), panel.line(2),
                      panel.line(3), panel.line(4), panel.line(4 + n)};
    double* work = lines.whitened;
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernel.residual(lines.residual, block.y, law.coef.data(), n, block.z, p, block.width);
      kernel.multiply_lower(work, law.whiten.data(), lines.residual, n, block.width);
      kernel.dots(lines.size, work, work, n, block.width);
      kernel.multiply(work, echo_.data(), n, lines.residual, n, block.width);
      kernel.dots(lines.echo, work, work, n, block.width);
      kernel.multiply_lower(work, law.root.data(), block.z, p, block.width);
      kernel.dots(lines.leverage, work, work, p, block.width);
      kernel.dots(lines.squares, block.z, block.z, p, block.width);
      store(block, lines);
      count_tail(block, lines, totals.sums);
    }
  }

 private:
  struct Lines {
    double* size;
    double* echo;
    double* leverage;
    double* squares;  // of the regressors
    double* residual;
    double* whitened;  // the regressors in the end, and room for other products before
  };

  void store(const Block& block, const Lines& lines) const {
    const Kernels& kernel = kernels();
    std::array<double, kBlock> weights{};
    std::array<double, kBlock> leverage{};
    weigh_kept(block, trial_.kept, lines.squares, weights.data());
    std::copy_n(lines.leverage, block.width, leverage.data());
    double* distance = weights.data();
    kernel.leave_out(distance, leverage.data(), lines.size, weights.data(), block.width);
    kernel.narrow(&trial_.distance[block.first], distance, block.count);
    kernel.narrow(&trial_.size[block.first], lines.size, block.count);
    kernel.narrow(&trial_.leverage[block.first], leverage.data(), block.count);
    kernel.narrow(&trial_.echo[block.first], lines.echo, block.count);
  }

  /// Rounding errors grow with the values, so no single covariance describes them.
  [[nodiscard]] bool is_rounding(const Block& block, const Lines& lines, Index t) const {
    const Vector& precision = steps_.setting().precision;
    const double regressors = std::sqrt(lines.squares[t]);
    for (Index state = 0; state < precision.size(); ++state) {
      const double slack =
          4 * precision[state] * (std::abs(block.y[state * kBlock + t]) + regressors);
      const double residual = lines.residual[state * kBlock + t];
      if (residual * residual > slack * slack + trial_.law.variance[state]) return false;
    }
    return true;
  }

  /// Whether a step's leverage comes from a direction that no kept step excites. Even a law without
  /// noise knows nothing of it.
  [[nodiscard]] bool is_unseen(const Lines& lines, Index t) const {
    const Law& law = trial_.law;
    if (lines.leverage[t] * law.ridge < 1e-6) return false;
    Eigen::RowVectorXd pull = Eigen::RowVectorXd::Zero(law.root.cols());
    for (Index j = 0; j < pull.size(); ++j)
      pull += lines.whitened[j * kBlock + t] * law.root.row(j);
    return 2 * law.ridge * pull.squaredNorm() > lines.leverage[t];
  }

  void count_tail(const Block& block, const Lines& lines, std::vector<double>& bins) const {
    const auto limit = static_cast<float>(trial_.law.limit);
    // Listed without a branch, since which steps are hit cannot be guessed.
    std::array<int, kBlock> beyond{};
    std::size_t count = 0;
    for (int t = 0; t < block.count; ++t) {
      beyond[count] = t;
      count += trial_.distance[block.first + t] > limit ? 1 : 0;
    }
    for (const Index t : std::span(beyond).first(count)) {
      const Index step = block.first + t;
      if (is_unseen(lines, t)) {
        trial_.distance[step] = 0;
      } else if (is_rounding(block, lines, t)) {
        trial_.distance[step] = trial_.size[step] = 0;
      } else if (steps_.prior[step] != Prior::kWithheld) {
        const auto bin =
            static_cast<Index>(kBinsPerShell * std::log2(trial_.distance[step] / limit));
        ++bins[std::min(bin, kTailBins - 1)];
      }
    }
  }

  const StepSet& steps_;
  Trial& trial_;
  Matrix echo_;
};

/// Walks out from the limit for as long as the squares in each shell of distances keep falling, as
/// those of any noise with a variance do. Attacks make them rise again, and the cut goes between.
double thinnest_place(const std::vector<double>& bins, double limit) {
  constexpr double kNoSteps = 2;  // A step or two more or less is chance.
  const double bin_width = std::exp2(1.0 / kBinsPerShell);
  double least = std::numeric_limits<double>::infinity();
  double cut = limit;
  double inner = limit;
  for (auto shell = bins.begin(); shell + kBinsPerShell < bins.end(); ++shell, inner *= bin_width) {
    const double squares = inner * std::accumulate(shell, shell + kBinsPerShell, kNoSteps);
    if (squares > 2 * least) break;
    if (squares >= least) continue;
    least = squares;
    cut = inner * bin_width;
  }
  return cut;
}

}  // namespace

Totals measure(const StepSet& steps, Trial& trial) {
  for (auto* values : {&trial.distance, &trial.size, &trial.leverage, &trial.echo}) {
    values->resize(steps.size());
  }
  return steps.run(JudgePass(steps, trial));
}

Cut place_cut(const Totals& histogram, double limit) {
  const std::vector<double>& bins = histogram.sums;
  const double cut = thinnest_place(bins, limit);
  const auto beyond = bins.begin() + std::lround(kBinsPerShell * std::log2(cut / limit));
  return {cut, static_cast<Index>(std::accumulate(beyond, bins.end(), 0.0))};
}

Trial judge(const StepSet& steps, Law law, Marks kept) {
  Trial trial{.law = std::move(law), .kept = std::move(kept)};
  trial.cut = thinnest_place(measure(steps, trial).sums, trial.law.limit);
  return trial;
}

Trial try_steps(const StepSet& steps, Marks kept, const Matrix& coef) {
  Law law = learn(steps, kept, coef);
  return judge(steps, std::move(law), std::move(kept));
}

}  // namespace robsid::robust
