#include "identify/robust/screen.hpp"

#include <optional>
#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/log_trial.hpp"
#include "identify/robust/own_tail.hpp"
#include "identify/robust/search.hpp"
#include "identify/robust/short_log.hpp"

namespace robsid::robust {
namespace {

/// What the sample shows beyond its best trial.
struct Decisions {
  std::optional<Trial> calm;
  Trial settled;
  std::vector<float> level;
  std::optional<Reach> reach;
};

Decisions decide(const StepSet& sample, const Trial& best) {
  std::optional<Trial> calm = without_episodes(sample, best);
  Trial settled = calm ? try_steps(sample, calm->kept, calm->law.coef) : best;
  std::vector<float> level = levels(sample, calm ? *calm : best, best.kept);
  std::optional<Reach> reach =
      sample.setting().known.all() ? std::nullopt : own_tail(sample, settled, level);
  return {std::move(calm), std::move(settled), std::move(level), std::move(reach)};
}

/// Tries `kept` in place of the trial's own steps, unless they are the same or too few.
void retry(const StepSet& steps, Trial& trial, Marks kept) {
  if (kept == trial.kept || too_few(steps, kept)) return;
  trial = try_steps(steps, std::move(kept), trial.law.coef);
}

/// How a set in memory comes out.
struct Outcome {
  Trial trial;
  std::vector<float> scores;
  Index own_tail = 0;
};

Outcome settle(const StepSet& steps, Decisions decisions) {
  auto& [calm, trial, level, reach] = decisions;
  if (!calm) retry(steps, trial, calm_steps(steps, level, trial.kept));
  const Index narrow = count(trial.kept);
  if (reach) retry(steps, trial, with_tail(steps, trial, level, *reach));
  if (std::optional<Trial> spared = spared_in_short_log(steps, trial)) {
    trial = std::move(*spared);
    std::ranges::fill(level, 0);
  }
  std::vector<float> scores = step_scores(steps, trial, std::move(level));
  const Index added = count(trial.kept) - narrow;
  return {std::move(trial), std::move(scores), added};
}

/// For a log whose sample has all its steps.
Screening adopt(const Problem& problem, Outcome outcome) {
  auto& [trial, scores, added] = outcome;
  hand_to_segments(problem, trial.kept, scores);
  return {.law = std::move(trial.law),
          .kept = count(trial.kept),
          .flagged = std::ranges::count_if(scores, [](float score) { return score > 1; }),
          .own_tail = added};
}

Screening apply_to_log(const Problem& problem, const Trial& best, const Decisions& decisions) {
  Context& context = problem.steps.context();
  context.report("refitting", 0.5);
  LogTrial trial(problem, best);
  trial.keep_admitted();
  context.report("refitting", 0.7);
  trial.keep_calm(decisions.calm);
  const Index narrow = trial.kept();
  if (decisions.reach) trial.keep_tail(*decisions.reach);
  return {.law = trial.law(),
          .kept = trial.kept(),
          .flagged = trial.score(),
          .own_tail = trial.kept() - narrow};
}

}  // namespace

std::vector<float> screen_in_memory(const StepSet& steps) {
  return settle(steps, decide(steps, search(steps))).scores;
}

Screening screen(Problem& problem) {
  Context& context = problem.steps.context();
  context.report("searching", 0.1);
  auto [sample, best, stuck, lasting] = search_around_holds(problem);
  context.report("searching", 0.4);
  Decisions decisions = decide(sample, best);
  Screening screening = sample.size() == problem.steps.size()
                            ? adopt(problem, settle(sample, std::move(decisions)))
                            : apply_to_log(problem, best, decisions);
  screening.steps = problem.steps.size();
  screening.stuck = std::move(stuck);
  screening.lasting = std::move(lasting);
  return screening;
}

}  // namespace robsid::robust
