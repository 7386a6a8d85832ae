#include "identify/robust/calibration.hpp"

#include <cmath>

#include "core/gaussian.hpp"
#include "core/linalg.hpp"
#include "core/require.hpp"
#include "evaluate/drift_window.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

/// The two tests on steps that their model has not seen. The drift test still lacks its whitening.
struct HeldOut {
  std::vector<double> spikes;
  Matrix means;  ///< A row per step: the window's mean residual over its expected error.
};

/// Fills in the kept steps of `fold`, from the row `first` on.
void hold_out(const HealthySample& sample, const Law& law, Range fold, Index first,
              HeldOut& tests) {
  const Kernels& kernel = kernels();
  const auto [size, p, n] = sample.steps.shape();
  const Law rest = learn(sample.steps, outside(sample.kept, fold), law.coef);
  DriftWindow window(kWindow, n, p);
  Panel residual(n);
  Matrix lines(n + p, kBlock);
  Vector step(n + p);
  for (Index index = fold.begin / kBlock; index < block_count(fold.end); ++index) {
    const Block block = sample.steps.table().block(index);
    kernel.residual(residual.data(), block.y, rest.coef.data(), n, block.z, p, block.width);
    kernel.multiply_lower(lines.data(), law.whiten.data(), residual.data(), n, block.width);
    kernel.multiply_lower(lines.data() + n * kBlock, rest.root.data(), block.z, p, block.width);
    const Index end = std::min(fold.end, block.first + block.count);
    for (Index at = std::max(fold.begin, block.first); at < end; ++at) {
      if (!sample.kept[at]) continue;
      step = lines.col(at - block.first);
      tests.spikes[first] = window.push(step, law.limit);
      tests.means.row(first++) = window.residual_sum() * std::sqrt(window.weight());
    }
  }
}

/// A line through two points of the tail. Where the values are too few to show the far one, it
/// follows from their mean excess over the near one.
Tail fit_tail(std::vector<double> values, double channels, double freedom) {
  constexpr double kNear = kMaxFalseAlarmRate / 2;
  constexpr double kFar = kFalseAlarmRate / 2;
  const double span = std::log(kNear / kFar);
  const double shoulder = quantile(values, 1 - kNear);
  double excess = 0;
  for (const double value : values) excess += std::max(value - shoulder, 0.0);
  excess /= kNear * static_cast<double>(values.size()) + 1;
  const double seen =
      quantile(values, 1 - std::max(kFar, 1.5 / static_cast<double>(values.size())));
  const double near = std::max(shoulder, hotelling_limit(channels, freedom, kNear));
  const double far = std::max(
      {shoulder + span * excess, seen, near + span, hotelling_limit(channels, freedom, kFar)});
  const double slope = (far - near) / span;
  return {.base = near + slope * std::log(kNear), .slope = slope};
}

/// Channels that drift in a healthy log count for less, and none for more than white noise would.
Matrix drift_whitener(const Matrix& means) {
  const auto count = static_cast<double>(std::max<Index>(means.rows(), 1));
  const SymmetricEigen spread = symmetric_eigen(transposed_times(means, means) / count);
  return spread.values.cwiseMax(1).cwiseSqrt().cwiseInverse().asDiagonal() *
         spread.vectors.transpose();
}

}  // namespace

Detector calibrate(const Problem& problem, const HealthySample& sample, const Law& law) {
  const Frame& frame = problem.setting.form.frame;
  const Index n = law.coef.rows();
  const Index p = frame.basis->cols();
  Detector detector{.noise = law.variance.cwiseSqrt().cwiseQuotient(frame.scale.tail(n)),
                    .whiten = law.whiten * frame.scale.tail(n).asDiagonal(),
                    .centre = frame.centre.head(p),
                    .leverage = times(law.root, *frame.basis) * frame.scale.head(p).asDiagonal(),
                    .window = kWindow};
  require(detector.noise.allFinite(),
          "the model's misses are too large for a double, since the log has values near its limit; "
          "declare those missing, or use the default method");
  for (Index column = 0; column < std::ssize(problem.columns); ++column) {
    const ColumnSurvey& values = problem.columns[column];
    if (values.constant()) detector.constants.push_back({column, values.low});
  }

  const Index total = count(sample.kept);
  HeldOut tests{.spikes = std::vector<double>(total), .means = Matrix(total, n)};
  const std::vector<Range> quarters = folds(sample.kept, 4);
  sample.steps.context().parallel_for(
      4, [&](Index k) { hold_out(sample, law, quarters[k], total * k / 4, tests); });
  detector.drift = drift_whitener(tests.means);
  const Vector drifts = times_transposed(tests.means, detector.drift).rowwise().squaredNorm();
  const auto channels = static_cast<double>(n);
  const auto freedom = [&](Index seen) { return static_cast<double>(std::max(seen, 3 * n)); };
  detector.spike_tail =
      fit_tail(std::move(tests.spikes), channels, freedom(total - law.coef.cols()));
  // The drift's whitening has seen these very windows, and a short log has few: overlapping ones
  // count for about one and a half each, and only half of the axes are estimated at all.
  detector.drift_tail =
      fit_tail({drifts.begin(), drifts.end()}, channels, freedom(3 * total / kWindow));
  return detector;
}

}  // namespace robsid::robust
