#include "identify/robust/bent_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "identify/robust/quantile.hpp"

namespace robsid::robust {

std::vector<Notice> bent_model_notices(Problem& problem, const HealthySample& sample) {
  problem.setting.known = {};
  const Index size = sample.steps.size();
  const Index hit =
      std::ranges::count_if(screen_in_memory(sample.steps), [](float score) { return score > 1; });
  const Index missed = hit - count(sample.flagged);
  if (missed < std::max({Index{5}, size / 100, hit / 4})) return {};
  return {{"bent-model",
           fmt::format("The method auto finds about {:.0f}% of the steps hit. This method's model "
                       "is bent towards them, so its flags miss them; do not take the log for "
                       "healthy.",
                       100 * ratio(hit, size))}};
}

}  // namespace robsid::robust
