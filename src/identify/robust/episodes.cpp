#include "identify/robust/episodes.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/healthy_sample.hpp"
#include "identify/robust/lasting_push.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/regime.hpp"

namespace robsid::robust {
namespace {

/// The values at the `marked` steps.
std::vector<float> values_at(const std::vector<float>& values, const Marks& marked) {
  std::vector<float> picked(values.size() + 1);
  std::size_t count = 0;
  for (std::size_t step = 0; step < values.size(); ++step) {
    picked[count] = values[step];
    count += marked[step];
  }
  picked.resize(count);
  return picked;
}

Trial fit_quarter(const StepSet& steps, const Trial& best, Range quarter) {
  Marks kept(steps.size());
  std::copy_n(best.kept.begin() + quarter.begin, quarter.size(), kept.begin() + quarter.begin);
  return try_steps(steps, std::move(kept), best.law.coef);
}

/// Whether the levels vary no more than those of white noise. No stretch is then calmer than
/// others.
bool is_level(const StepSet& steps, const Trial& trial, const Marks& passed) {
  std::vector<float> values = values_at(levels(steps, trial, passed), passed);
  const double by_chance = 1 + 6 * std::sqrt(ratio(2, kWindow * steps.shape().targets));
  return std::ranges::max(values) <= std::min(1.0, by_chance * quantile(values, 0.5));
}

/// Fits again and again the calmest 60% of the `passed` steps.
Trial calmed(const StepSet& steps, Trial trial, const Marks& passed) {
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<float> level = levels(steps, trial, passed);
    std::vector<float> values = values_at(level, passed);
    const float calm = quantile(values, 0.6);
    Marks kept = passed;
    for (Index step = 0; step < steps.size(); ++step) kept[step] &= level[step] <= calm;
    trial = try_steps(steps, std::move(kept), trial.law.coef);
  }
  return trial;
}

/// The calmest fit that starts from a quarter of the kept steps. Empty if each sees a level log.
std::optional<Trial> tightest_start(const StepSet& steps, const Trial& best) {
  const std::vector<Range> quarters = folds(best.kept, 4);
  std::array<Trial, 4> starts;
  std::array<bool, 4> level{};
  steps.context().parallel_for(4, [&](Index k) {
    starts[k] = fit_quarter(steps, best, quarters[k]);
    level[k] = is_level(steps, starts[k], best.kept);
  });
  if (std::ranges::count(level, true) == 4) return {};
  steps.context().parallel_for(
      4, [&](Index k) { starts[k] = calmed(steps, std::move(starts[k]), best.kept); });
  return std::move(*std::ranges::max_element(starts, {}, [](const Trial& trial) {
    return trial.law.whiten.diagonal().array().log().sum();
  }));
}

/// Whether many steps were dropped, and what is left of some state is a smooth curve, as between
/// the jumps of a staircase. Every bend of that curve would pass for an episode.
bool has_lost_its_noise(const StepSet& steps, const Trial& best) {
  constexpr double kSmooth = 12;  // A constant residual reaches 16.
  if (20 * count(best.kept) > 19 * steps.size()) return false;
  const Vector lasting = lasting_variance(steps, best.law, best.kept) - steps.setting().floor;
  for (Index state = 0; state < lasting.size(); ++state) {
    if (is_exact(steps.setting(), best.law, state)) continue;
    if (lasting[state] > kSmooth * best.law.variance[state]) return true;
  }
  return false;
}

std::optional<Trial> without_high_levels(const StepSet& steps, const Trial& best) {
  const auto [size, p, n] = steps.shape();
  const Index total = count(best.kept);
  if (total < std::max(8 * (p + n), 5 * kWindow)) return {};
  if (has_lost_its_noise(steps, best)) return {};
  Marks trusted = marks_of(steps, Prior::kTrusted);
  const bool anchored = count(trusted) >= 2 * (p + n);
  std::optional<Trial> start =
      anchored ? try_steps(steps, std::move(trusted), best.law.coef) : tightest_start(steps, best);
  if (!start) return {};
  Trial calm = grow(steps, std::move(*start), [&](const Trial& trial) {
    return calm_steps(steps, levels(steps, trial, best.kept), best.kept);
  });
  const Index left = count(calm.kept);
  // Without a trusted period, the healthy steps are taken to be the majority.
  if (left == total) return {};
  if (!anchored && (2 * left < total || is_quiet_regime(steps, calm, best))) return {};
  return calm;
}

}  // namespace

std::vector<float> levels(const StepSet& steps, const Trial& trial, const Marks& passed) {
  constexpr Index kSide = kWindow / 2;
  // The cap keeps the edges of a strong fault sharp.
  const auto most = static_cast<float>(2 * trial.law.limit);
  std::vector<double> sums(steps.size() + 2);  // of the first so many passed steps
  Index total = 0;
  for (Index step = 0; step < steps.size(); ++step) {
    sums[total + 1] = sums[total] + std::min(trial.distance[step], most);
    total += passed[step];
  }
  std::vector<float> level(steps.size());
  if (total < kWindow) return level;
  const double scale = 1 / (kWindow * trial.law.limit);
  Index rank = 0;
  for (Index step = 0; step < steps.size(); ++step) {
    const Index first = std::clamp<Index>(rank - kSide, 0, total - kWindow);
    const auto mean = static_cast<float>((sums[first + kWindow] - sums[first]) * scale);
    level[step] = steps.prior[step] == Prior::kTrusted ? 0 : mean;
    rank += passed[step];
  }
  return level;
}

Marks calm_steps(const StepSet& steps, const std::vector<float>& levels, Marks passed) {
  constexpr Index kMargin = kWindow / 2;
  for (Index step = 0, next = 0; step < steps.size(); ++step) {
    if (levels[step] <= 1) continue;
    const Index end = std::min(step + kMargin + 1, steps.size());
    for (next = std::max(next, step - kMargin); next < end; ++next) {
      passed[next] = steps.prior[next] == Prior::kTrusted;
    }
  }
  return passed;
}

std::optional<Trial> without_episodes(const StepSet& steps, const Trial& best) {
  std::optional<Trial> calm = without_high_levels(steps, best);
  std::optional<Trial> calmer = without_lasting_push(steps, calm ? *calm : best);
  return calmer ? std::move(calmer) : std::move(calm);
}

}  // namespace robsid::robust
