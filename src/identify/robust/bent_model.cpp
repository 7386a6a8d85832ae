#include "identify/robust/bent_model.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "identify/robust/episodes.hpp"
#include "identify/robust/own_tail.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/search.hpp"
#include "identify/robust/short_log.hpp"

namespace robsid::robust {
namespace {

/// The steps of a set in memory that the default method would flag.
Marks flagged_by_default(const StepSet& steps) {
  const Trial best = search(steps);
  const std::optional<Trial> calm = without_episodes(steps, best);
  std::vector<float> level = levels(steps, calm ? *calm : best, best.kept);
  Trial trial = calm ? try_steps(steps, calm->kept, calm->law.coef) : best;
  if (const std::optional<Reach> reach = own_tail(steps, trial, level)) {
    trial = try_steps(steps, with_tail(steps, trial, level, *reach), trial.law.coef);
  }
  if (std::optional<Trial> spared = spared_in_short_log(steps, trial)) {
    trial = std::move(*spared);
    std::ranges::fill(level, 0);
  }
  Marks flagged = marks_of(steps, Prior::kWithheld);
  for (Index step = 0; step < steps.size(); ++step) {
    flagged[step] |= steps.prior[step] == Prior::kOpen && (trial.fails(step) || level[step] > 1);
  }
  return flagged;
}

}  // namespace

std::vector<Notice> bent_model_notices(Problem& problem, const HealthySample& sample) {
  problem.setting.known = {};
  const Index size = sample.steps.size();
  const Index hit = count(flagged_by_default(sample.steps));
  const Index missed = hit - count(sample.flagged);
  if (missed < std::max({Index{5}, size / 100, hit / 4})) return {};
  return {{"bent-model",
           fmt::format("The method auto finds about {:.0f}% of the steps hit. This method's model "
                       "is bent towards them, so its flags miss them; do not take the log for "
                       "healthy.",
                       100 * ratio(hit, size))}};
}

}  // namespace robsid::robust
