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

/// The residuals of a fit, block by block.
class Misfits {
 public:
  /// The medians are those of `stretch`.
  Misfits(const StepSet& steps, Range stretch)
      : steps_(steps),
        states_(steps.shape().targets),
        panels_(states_ * steps.table().blocks()),
        centre_(states_),
        scale_(states_),
        squares_(steps.table().blocks() * kBlock) {
    for (Index step = stretch.begin; step < stretch.end; step += stride_within(stretch)) {
      if (steps.prior[step] == Prior::kWithheld) continue;
      places_.push_back(step / kBlock * states_ * kBlock + step % kBlock);
    }
    // An odd count has one median, whatever the sign of the unit.
    if (places_.size() % 2 == 0 && !places_.empty()) places_.pop_back();
    sample_.setZero(states_, std::ssize(places_));
  }

  /// The squared residuals of the `judged` steps, each state's centred and scaled by its medians.
  /// Centring exposes a one-sided attack on a single state, which shifts the others too.
  const Vector& measure(const Matrix& coef, Range judged) {
    const Kernels& kernel = kernels();
    const Range blocks{judged.begin / kBlock, block_count(judged.end)};
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = steps_.table().block(index);
      kernel.residual(panels_.line(index * states_), block.y, coef.data(), states_, block.z,
                      coef.cols(), block.width);
    }
    locate_states();
    std::vector<const double*> lines(states_);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Index width = steps_.table().block(index).width;
      double* panel = panels_.line(index * states_);
      for (Index state = 0; state < states_; ++state) lines[state] = panel + state * kBlock;
      kernel.pack(panel, lines.data(), states_, 0, width, centre_.data(), scale_.data());
      kernel.dots(&squares_[index * kBlock], panel, panel, states_, width);
    }
    return squares_;
  }

  /// The most that a state's residuals moved between the last two fits, on average and in spreads.
  [[nodiscard]] double movement() const { return movement_; }

 private:
  void locate_states() {
    std::vector<double> values(places_.size());
    movement_ = 0;
    for (Index state = 0; state < states_; ++state) {
      const double* line = panels_.line(state);
      double moved = 0;
      for (Index k = 0; k < sample_.cols(); ++k) {
        values[k] = line[places_[k]];
        moved += std::abs(values[k] - std::exchange(sample_(state, k), values[k]));
      }
      const double centre = centre_[state] = quantile(values, 0.5);
      for (double& value : values) value = std::abs(value - centre);
      const double spread = quantile(values, 0.5);
      scale_[state] = 1 / std::sqrt(spread * spread + steps_.setting().floor[state]);
      movement_ = std::max(movement_, moved * scale_[state] * ratio(1, sample_.cols()));
    }
  }

  const StepSet& steps_;
  Index states_;
  Panel panels_;
  std::vector<Index> places_;  // in the panels, of the first state at the steps that show medians
  Matrix sample_;
  Vector centre_;
  Vector scale_;
  Vector squares_;
  double movement_ = 0;
};

/// A few rounds towards the least sum of norms on a stretch of the steps.
Matrix rough_fit(const StepSet& steps, Range stretch, Misfits& misfits) {
  constexpr int kMostRounds = 8;
  constexpr double kSettled = 0.04;
  Matrix coef = steps.setting().known.start(steps.shape());
  if (steps.setting().known.all()) return coef;
  const Vector leverage = leverage_weights(steps);
  Vector weights = leverage.cwiseAbs2();
  const Weigh weigh = [&](const Block& block, double* out) {
    std::copy_n(&weights[block.first], block.count, out);
  };
  for (int round = 1;; ++round) {
    coef = correct(steps, stretch, weigh, coef);
    if (round == kMostRounds) return coef;
    const auto squares = misfits.measure(coef, stretch).segment(stretch.begin, stretch.size());
    if (misfits.movement() < kSettled) return coef;
    weights.segment(stretch.begin, stretch.size()) =
        leverage.segment(stretch.begin, stretch.size()).array() / squares.array().max(1e-6).sqrt();
  }
}

}  // namespace

Trial tight_start(const StepSet& steps, Range stretch) {
  Misfits misfits(steps, stretch);
  const Matrix coef = rough_fit(steps, stretch, misfits);
  const Vector& misfit = misfits.measure(coef, {0, steps.size()});
  std::vector<double> open;
  open.reserve(steps.size());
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
