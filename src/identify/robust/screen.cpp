#include "identify/robust/screen.hpp"

#include <optional>
#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/own_tail.hpp"
#include "identify/robust/short_log.hpp"

namespace robsid::robust {
namespace {

/// Tries `kept` in place of the trial's own steps, unless they are the same or too few.
void retry(const StepSet& steps, Trial& trial, Marks kept) {
  if (kept == trial.kept || too_few(steps, kept)) return;
  const Matrix coef = std::move(trial.law.coef);
  trial = {};  // Its memory is free before the next is taken.
  trial = try_steps(steps, std::move(kept), coef);
}

std::vector<float> step_scores(const StepSet& steps, const Trial& trial, std::vector<float> level) {
  constexpr float kStuckScore = 2;
  const auto per_cut = static_cast<float>(1 / trial.cut);
  for (Index step = 0; step < steps.size(); ++step) {
    const float score = std::max(trial.distance[step] * per_cut, level[step] > 1 ? level[step] : 0);
    const Prior prior = steps.prior[step];
    level[step] = prior == Prior::kOpen      ? score
                  : prior == Prior::kTrusted ? std::min(score, 1.0F)
                                             : std::max(score, kStuckScore);
  }
  return level;
}

}  // namespace

Screening screen(Problem& problem) {
  Context& context = problem.steps.context();
  context.report("searching", 0.1);
  auto [sample, best, stuck, lasting] = search_around_holds(problem);
  context.report("searching", 0.4);
  const std::optional<Trial> calm = without_episodes(sample, best);
  const Trial settled = calm ? try_steps(sample, calm->kept, calm->law.coef) : best;
  std::vector<float> level = levels(sample, calm ? *calm : best, best.kept);
  const std::optional<Reach> reach =
      problem.setting.known.all() ? std::nullopt : own_tail(sample, settled, level);

  const bool whole = sample.size() == problem.steps.size();
  const StepSet& steps = whole ? sample : problem.steps;
  const auto on_all = [&](const Trial& trial) {
    return judge(steps, trial.law, scatter(trial.kept, problem.sample, steps.size()));
  };
  context.report("refitting", 0.5);
  Trial trial = whole ? settled : on_all(best);
  if (!whole) {
    retry(steps, trial, admitted(steps, trial));
    context.report("refitting", 0.7);
    Marks passed = admitted(steps, trial);
    level = calm ? levels(steps, on_all(*calm), passed) : levels(steps, trial, passed);
    retry(steps, trial, calm_steps(steps, level, std::move(passed)));
  } else if (!calm) {
    retry(steps, trial, calm_steps(steps, level, trial.kept));
  }
  const Index narrow = count(trial.kept);
  if (reach) retry(steps, trial, with_tail(steps, trial, level, *reach));
  if (std::optional<Trial> spared = spared_in_short_log(steps, trial)) {
    trial = std::move(*spared);
    std::ranges::fill(level, 0);
  }
  std::vector<float> scores = step_scores(steps, trial, std::move(level));
  const Index added = count(trial.kept) - narrow;
  return {std::move(trial.law), std::move(trial.kept), std::move(scores), added,
          std::move(stuck),     std::move(lasting)};
}

}  // namespace robsid::robust
