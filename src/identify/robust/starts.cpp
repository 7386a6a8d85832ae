#include "identify/robust/starts.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

/// A hundred steps show a median well enough. An odd stride does not lock on to alternate steps.
Index stride_within(Range stretch) { return (1 + stretch.size() / 100) | 1; }

/// Below 1 where the regressors are unusually large, and 0 for withheld steps.
Vector leverage_weights(const StepSet& steps) {
  const StepTable& table = steps.table();
  Vector squares(table.blocks() * kBlock);
  for (Index index = 0; index < table.blocks(); ++index) {
    const Block block = table.block(index);
    kernels().dots(&squares[block.first], block.z, block.z, steps.shape().regressors, block.width);
  }
  std::vector<double> values;
  for (Index step = 0; step < steps.size(); step += stride_within({0, steps.size()})) {
    values.push_back(squares[step]);
  }
  const double usual = std::max(quantile(values, 0.5), 1e-30);
  Vector weights = (usual / squares.head(steps.size()).array().max(usual)).sqrt();
  for (Index step = 0; step < steps.size(); ++step) {
    if (steps.prior[step] == Prior::kWithheld) weights[step] = 0;
  }
  return weights;
}

/// The squared residuals of the `judged` steps, each state's centred and scaled by its medians over
/// `stretch`. Centring exposes a one-sided attack on a single state, which shifts the others too.
Vector misfits(const StepSet& steps, const Matrix& coef, Range stretch, Range judged) {
  const Matrix residual = residuals(steps, coef, judged);
  Vector misfit = Vector::Zero(judged.size());
  std::vector<double> values;
  for (Index state = 0; state < residual.rows(); ++state) {
    values.clear();
    for (Index step = stretch.begin; step < stretch.end; step += stride_within(stretch)) {
      if (steps.prior[step] != Prior::kWithheld) values.push_back(residual(state, step));
    }
    // An odd count has one median, whatever the sign of the unit.
    if (values.size() % 2 == 0 && !values.empty()) values.pop_back();
    const double centre = quantile(values, 0.5);
    for (double& value : values) value = std::abs(value - centre);
    const double spread = quantile(values, 0.5);
    const double weight = 1 / (spread * spread + steps.setting().floor[state]);
    misfit.array() +=
        weight * (residual.row(state).segment(judged.begin, judged.size()).array() - centre)
                     .square()
                     .transpose();
  }
  return misfit;
}

/// A few rounds towards the least sum of norms on a stretch of the steps.
Matrix rough_fit(const StepSet& steps, Range stretch) {
  constexpr int kRounds = 8;
  Matrix coef = steps.setting().known.start(steps.shape());
  if (steps.setting().known.all()) return coef;
  const Vector leverage = leverage_weights(steps);
  Vector weights = leverage.cwiseAbs2();
  const Weigh weigh = [&](const Block& block, double* out) {
    std::copy_n(&weights[block.first], block.count, out);
  };
  for (int round = 1;; ++round) {
    coef = correct(steps, stretch, weigh, coef);
    if (round == kRounds) return coef;
    weights.segment(stretch.begin, stretch.size()) =
        leverage.segment(stretch.begin, stretch.size()).array() /
        misfits(steps, coef, stretch, stretch).array().max(1e-6).sqrt();
  }
}

}  // namespace

Trial tight_start(const StepSet& steps, Range stretch) {
  const Matrix coef = rough_fit(steps, stretch);
  const Vector misfit = misfits(steps, coef, stretch, {0, steps.size()});
  std::vector<double> open;
  for (Index step = 0; step < steps.size(); ++step) {
    if (steps.prior[step] != Prior::kWithheld) open.push_back(misfit[step]);
  }
  const Index size = std::ssize(open);
  const Index p = steps.shape().regressors;
  const Index wanted = std::max({size / 4, std::min(3 * p, (size + p + 1) / 2), p + 2});
  const double worst =
      quantile(open, (static_cast<double>(wanted) - 0.5) / static_cast<double>(size));
  Marks kept(steps.size());
  for (Index step = 0; step < steps.size(); ++step) {
    kept[step] = steps.prior[step] != Prior::kWithheld && misfit[step] <= worst;
  }
  return try_steps(steps, std::move(kept), coef);
}

std::optional<Trial> window_start(const StepSet& steps, Range stretch) {
  constexpr Index kMostWindows = 12;
  const auto [size, p, n] = steps.shape();
  const Index length = 2 * p + 8;
  const Index windows = std::min(kMostWindows, stretch.size() / length);
  const Matrix start = steps.setting().known.start(steps.shape());
  double least = std::numeric_limits<double>::infinity();
  std::optional<Law> best;
  Marks kept;
  for (Index k = 0; k < windows; ++k) {
    const Index begin = stretch.begin + k * stretch.size() / windows;
    const auto prior = steps.prior.begin() + begin;
    if (std::find(prior, prior + length, Prior::kWithheld) != prior + length) continue;
    Marks window(size);
    std::fill_n(window.begin() + begin, length, 1);
    Law law = learn(steps, window, start);
    const double noise = law.variance.array().log().sum();
    if (noise >= least - 1e-6) continue;
    least = noise;
    best = std::move(law);
    kept = std::move(window);
  }
  if (!best) return {};
  return judge(steps, std::move(*best), std::move(kept));
}

}  // namespace robsid::robust
