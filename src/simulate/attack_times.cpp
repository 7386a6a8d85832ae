#include "simulate/attack_times.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/random.hpp"

namespace robsid {
namespace {

/// Gives each burst an equal part of the quiet steps, and a random place in that part.
void place_bursts(Index count, Index length, Random& random, Mask& attacked) {
  const Index bursts = 1 + (count - 1) / length;
  const Index quiet = attacked.size() - count;
  Index step = 0;
  for (Index burst = 0; burst < bursts; ++burst) {
    const Index room = quiet * (burst + 1) / bursts - quiet * burst / bursts;
    const Index steps = std::min(length, count - burst * length);
    // A quiet step follows wherever there is room for one, so that bursts do not merge.
    attacked.segment(step + random.below(std::max<Index>(room, 1)), steps).setConstant(true);
    step += room + steps;
  }
}

}  // namespace

Mask attack_times(const SimulateOptions& options) {
  Random random(options.seed, RandomStream::kTimes);
  Mask attacked = Mask::Constant(options.steps, false);
  if (options.attack == Attack::kBurst) {
    const Index count =
        options.attacks.value_or(std::llround(options.share * static_cast<double>(options.steps)));
    if (count > 0) place_bursts(count, options.burst_length.value_or(count), random, attacked);
  } else if (options.attacks) {
    Index wanted = *options.attacks;
    for (Index step = 0; step < options.steps; ++step) {
      attacked[step] = random.below(options.steps - step) < wanted;
      if (attacked[step]) --wanted;
    }
  } else {
    for (bool& hit : attacked) hit = random.uniform() < options.share;
  }
  return attacked;
}

}  // namespace robsid
