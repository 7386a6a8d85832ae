#include "identify/robust/calibration.hpp"

#include <cmath>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "evaluate/alarm_limits.hpp"
#include "evaluate/drift_window.hpp"

namespace robsid::robust {
namespace {

/// Tests the kept steps of `fold` under a model that has not seen them, from the row `first` on.
void hold_out(const HealthySample& sample, const Law& law, Range fold, Index first,
              HealthyTests& tests) {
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
  detector.constants = constant_columns(problem.survey);

  const Index total = count(sample.kept);
  HealthyTests tests{.spikes = std::vector<double>(total), .means = Matrix(total, n)};
  const std::vector<Range> quarters = folds(sample.kept, 4);
  sample.steps.context().parallel_for(
      4, [&](Index k) { hold_out(sample, law, quarters[k], total * k / 4, tests); });
  const auto freedom = [&](Index seen) { return static_cast<double>(std::max(seen, 3 * n)); };
  // The drift's whitening has seen these very windows, and a short log has few: overlapping ones
  // count for about one and a half each, and only half of the axes are estimated at all.
  set_alarm_limits(detector, std::move(tests), freedom(total - law.coef.cols()),
                   freedom(3 * total / kWindow));
  return detector;
}

}  // namespace robsid::robust
