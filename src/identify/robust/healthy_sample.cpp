#include "identify/robust/healthy_sample.hpp"

#include "identify/robust/log_trial.hpp"

namespace robsid::robust {
namespace {

std::vector<Range> noise_sample(const Shape& shape) {
  constexpr Index kNoiseSteps = 6'000;
  return spread_steps(shape.steps, std::max(kNoiseSteps, 25 * shape.regressors), 2 * kStretch);
}

}  // namespace

HealthySample::HealthySample(const Problem& problem, const Screening& screening)
    : steps(problem.steps.select(noise_sample(problem.steps.shape()))),
      residual(residuals(steps, screening.law.coef, {0, steps.size()})) {
  Verdicts verdicts = gather_verdicts(problem, noise_sample(problem.steps.shape()));
  kept = std::move(verdicts.kept);
  flagged = std::move(verdicts.flagged);
  for (Index state = 0; state < residual.rows(); ++state) {
    double* line = &residual(state, 0);
    for (Index step = 0; step < steps.size(); ++step) line[step] = kept[step] ? line[step] : 0;
  }
}

Matrix autocorrelation(const HealthySample& sample, Index most) {
  const auto [size, p, n] = sample.steps.shape();
  Matrix correlation = Matrix::Zero(n, most);
  const Eigen::RowVectorXd kept =
      Eigen::Map<const Eigen::RowVectorX<std::uint8_t>>(sample.kept.data(), size).cast<double>();
  const Vector variance = (sample.residual.leftCols(size).rowwise().squaredNorm() / kept.sum())
                              .cwiseMax(1e4 * sample.steps.setting().rounding);
  Eigen::RowVectorXd unbroken = Eigen::RowVectorXd::Ones(size);
  for (Index lag = 1; lag <= std::min(most, size - 1); ++lag) {
    const Index pairs = size - lag;
    for (Index step = 0; step < pairs; ++step) unbroken[step] *= sample.steps.linked[step + lag];
    const double usable = unbroken.head(pairs).cwiseProduct(kept.head(pairs)).dot(kept.tail(pairs));
    for (Index state = 0; state < n && usable > 0; ++state) {
      const auto line = sample.residual.row(state).head(size);
      correlation(state, lag - 1) =
          unbroken.head(pairs).cwiseProduct(line.head(pairs)).dot(line.tail(pairs)) /
          (usable * variance[state]);
    }
  }
  return correlation;
}

std::vector<Range> folds(const Marks& kept, Index count) {
  const Index total = robust::count(kept);
  std::vector<Range> parts;
  Index step = 0;
  for (Index fold = 1, seen = 0; fold <= count; ++fold) {
    const Index begin = step;
    for (; seen < total * fold / count; ++step) seen += kept[step];
    parts.push_back({begin, fold == count ? std::ssize(kept) : step});
  }
  return parts;
}

Marks outside(Marks kept, Range fold) {
  std::fill_n(kept.begin() + fold.begin, fold.size(), 0);
  return kept;
}

}  // namespace robsid::robust
