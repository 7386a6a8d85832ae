#include "identify/robust/search.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <ranges>

#include "identify/robust/admission.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/regime.hpp"
#include "identify/robust/starts.hpp"

namespace robsid::robust {
namespace {

/// Healthy plants have quiet spells, so a model of half the log needs a third of the noise to win.
double loss_penalty(double lost) {
  if (lost < 1.0 / 3) return 0.6 * lost;
  return lost < 0.5 ? 0.2 + 12 * (lost - 1.0 / 3) : 2.2 + 3.6 * (lost - 0.5);
}

/// The noise that a trial leaves, in logarithms, plus a penalty for the steps that it gives up.
double cost(const StepSet& steps, const Trial& trial, double most_lost) {
  constexpr double kLongestMeanRun = 12;
  Index open = 0;
  Index lost = 0;
  Index runs = 0;
  for (Index step = 0; step < steps.size(); ++step) {
    if (steps.prior[step] == Prior::kWithheld) continue;
    ++open;
    lost += trial.kept[step] ? 0 : 1;
    runs += !trial.kept[step] && (step == 0 || trial.kept[step - 1]) ? 1 : 0;
  }
  // A quiet minority that comes in stretches is a regime of the plant, or a gap that was filled in.
  if (ratio(lost, runs) > kLongestMeanRun) most_lost = std::min(most_lost, 0.5);
  const Vector noise = lasting_variance(steps, trial.law, trial.kept).cwiseMax(trial.law.variance);
  if (ratio(lost, open) > most_lost) return std::numeric_limits<double>::infinity();
  return noise.array().log().mean() + loss_penalty(ratio(lost, open));
}

/// A tie goes to the earlier start, whatever rounding says.
Index cheapest(const Vector& costs) {
  Index best = 0;
  for (Index k = 1; k < costs.size(); ++k) best = costs[k] < costs[best] - 1e-6 ? k : best;
  return best;
}

struct Start {
  std::function<std::optional<Trial>()> make;
  double most_lost = 0.85;  ///< Past this share, what grew from it is a chance pattern.
};

/// `all` steps come first. Some quarter in time misses any single burst.
std::vector<Start> list_starts(const StepSet& steps, const Marks& all) {
  const KnownEntries& known = steps.setting().known;
  const Index size = steps.size();
  std::vector<Start> starts{{[&] { return try_steps(steps, all, known.start(steps.shape())); }},
                            {[&steps, size] { return tight_start(steps, {0, size}); }}};
  if (known.all()) return starts;
  for (Index k = 0; k < 4 && size >= 8 * steps.shape().regressors; ++k) {
    const Range quarter{size * k / 4, size * (k + 1) / 4};
    starts.push_back({[&steps, quarter] { return tight_start(steps, quarter); }});
  }
  for (const Range& half : {Range{0, size / 2}, Range{size / 2, size}}) {
    // The best window also lies in any quiet spell, so its model must explain most of the log.
    starts.push_back({[&steps, half] { return window_start(steps, half); }, 1.0 / 3});
  }
  return starts;
}

/// Whether growing from `kept`, which `trial` admits, would only repeat the growth from `other`:
/// they differ in few steps, and the trial sees no gross one among those of the other.
bool is_alike(const Trial& trial, const Marks& kept, const Marks& other) {
  const auto gross = static_cast<float>(2 * trial.cut);
  const float* distance = trial.distance.data();
  const Index size = std::ssize(kept);
  int differing = 0;
  int grave = 0;
#pragma omp simd reduction(+ : differing, grave)
  for (Index step = 0; step < size; ++step) {
    differing += kept[step] ^ other[step];
    grave += (other[step] > kept[step]) & (distance[step] > gross);
  }
  return grave == 0 && differing <= size / 50;
}

/// Grows each start. Most come to sets that the first two have passed through, and end there empty.
std::vector<std::optional<Trial>> grow_starts(const StepSet& steps,
                                              const std::vector<Start>& starts) {
  constexpr Index kLeaders = 2;
  std::vector<std::optional<Trial>> found(starts.size());
  std::array<std::vector<Marks>, kLeaders> paths;
  steps.context().parallel_for(std::ssize(starts), [&](Index k) {
    found[k] = starts[k].make();
    if (k >= kLeaders) return;
    found[k] = grow(steps, std::move(*found[k]), [&](const Trial& trial) {
      return paths[k].emplace_back(admitted(steps, trial));
    });
  });
  steps.context().parallel_for(std::ssize(starts) - kLeaders, [&](Index follower) {
    std::optional<Trial>& own = found[kLeaders + follower];
    if (!own) return;
    bool joined = false;
    own = grow(steps, std::move(*own), [&](const Trial& trial) {
      Marks kept = admitted(steps, trial);
      joined = std::ranges::any_of(paths | std::views::join, [&](const Marks& other) {
        return is_alike(trial, kept, other);
      });
      return joined ? trial.kept : kept;  // A set that comes back ends the growth.
    });
    if (joined) own.reset();
  });
  return found;
}

}  // namespace

Trial search(const StepSet& steps) {
  const auto admit = [&](const Trial& trial) { return admitted(steps, trial); };
  const Matrix start = steps.setting().known.start(steps.shape());
  if (Marks trusted = marks_of(steps, Prior::kTrusted); !too_few(steps, trusted)) {
    return grow(steps, try_steps(steps, std::move(trusted), start), admit);
  }
  Marks all = marks_of(steps, Prior::kWithheld);
  for (std::uint8_t& mark : all) mark ^= 1U;
  if (too_few(steps, all)) return try_steps(steps, all, start);

  const std::vector<Start> starts = list_starts(steps, all);
  std::vector<std::optional<Trial>> found = grow_starts(steps, starts);
  Vector costs = Vector::Constant(std::ssize(starts), std::numeric_limits<double>::infinity());
  steps.context().parallel_for(costs.size(), [&](Index k) {
    if (found[k]) costs[k] = cost(steps, *found[k], starts[k].most_lost);
  });
  Index best = cheapest(costs);
  // The choice passes on from a trial that is only the quiet part of another.
  const auto contains_best = [&](const std::optional<Trial>& other) {
    return other && count(other->kept) > count(found[best]->kept) &&
           is_quiet_regime(steps, *found[best], *other);
  };
  while (std::ranges::any_of(found, contains_best)) {
    costs[best] = std::numeric_limits<double>::infinity();
    const Index next = cheapest(costs);
    if (std::isinf(costs[next])) break;
    best = next;
  }
  return std::move(*found[best]);
}

}  // namespace robsid::robust
