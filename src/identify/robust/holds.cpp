#include "identify/robust/holds.hpp"

#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/hidden_grid.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/search.hpp"

namespace robsid::robust {
namespace {

/// Withholds the open steps that use a held row, unless too few would be left.
bool withhold(Problem& problem, std::span<const Hold* const> holds) {
  const std::vector<RowRule> rules = rules_of(holds);
  const auto [size, p, n] = problem.steps.shape();
  if (size - problem.steps.count_withheld(rules) < std::max(size / 4, 3 * p)) return false;
  problem.steps.withhold(rules, false);
  return true;
}

/// Whether the law predicts the held value itself. Only a plant without noise can stand still in
/// the midst of its range.
bool is_explained(const Problem& problem, const Hold& hold, const Law& law) {
  constexpr Index kEnoughSteps = 200;
  const double variance = law.variance[hold.state];
  if (hold.frozen && !is_exact(problem.setting, law, hold.state)) return false;
  const std::vector<Range> picked = problem.steps.find(hold.rows, [](Index held) {
    std::vector<Range> ranks;
    for (Index rank = 0; rank < held; rank += 1 + held / kEnoughSteps) {
      ranks.push_back({rank, rank + 1});
    }
    return ranks;
  });
  if (picked.empty()) return true;
  const StepSet part = problem.steps.select(picked);
  const Trial trial = judge(part, law, Marks(part.size()));
  const Matrix residual = residuals(part, law.coef, {0, part.size()});
  std::vector<double> squares(part.size());
  for (Index step = 0; step < part.size(); ++step) {
    const double miss = residual(hold.state, step);
    squares[step] = trial.distance[step] == 0 ? 0 : miss * miss / (1 + trial.leverage[step]);
  }
  // The median of plain noise is 0.45 of its variance, and a coarse state may be a quantum off.
  return quantile(squares, 0.5) <= 2 * variance + 6 * problem.setting.floor[hold.state];
}

/// Whether a hold is large enough to sway the search. If so, its state gets a noise floor.
bool guard_against(Problem& problem, const Hold& hold) {
  if (ratio(hold.count, problem.steps.size()) <= 0.05) return false;
  problem.raise_floor(hold.state, problem.columns[hold.state].small_move);
  return true;
}

/// Searches again whenever a state turns out to be coarse, now with the noise of its quantum.
Trial search_past_grids(Problem& problem, const StepSet& sample) {
  constexpr int kMostSearches = 3;
  Trial best = search(sample);
  for (int searches = 1; searches < kMostSearches && !problem.setting.known.all(); ++searches) {
    const Vector quanta = hidden_quanta(sample, best);
    if (quanta.isZero(0)) break;
    const Vector own = quanta.cwiseQuotient(problem.setting.form.frame.scale.tail(quanta.size()));
    for (Index state = 0; state < own.size(); ++state) problem.raise_floor(state, own[state]);
    best = search(sample);
  }
  return best;
}

Done list_stuck_rows(Segment& segment, const std::vector<RowRule>& rules) {
  std::vector<StuckReadings> stuck;
  for (const RowRule& rule : rules) {
    stuck.push_back({rule.column});
    for (const Range& rows : rule.rows_in(segment)) {
      const Range own{segment.origin() + std::max(rows.begin, segment.own().begin),
                      segment.origin() + std::min(rows.end, segment.own().end)};
      if (own.size() > 0) stuck.back().rows.push_back(own);
    }
  }
  segment.edit().stuck = std::move(stuck);
  return {};
}

}  // namespace

void keep_stuck_rows(SegmentedLog& log, std::span<const Hold* const> stuck) {
  if (log.is_local() && !stuck.empty()) log.ask<list_stuck_rows>(rules_of(stuck));
}

std::vector<RowRule> rules_of(std::span<const Hold* const> holds) {
  std::vector<RowRule> rules;
  rules.reserve(holds.size());
  for (const Hold* hold : holds) rules.push_back(hold->rows);
  return rules;
}

Searched search_around_holds(Problem& problem) {
  std::vector<const Hold*> holds;
  holds.reserve(problem.survey.holds.size());
  for (const Hold& hold : problem.survey.holds) holds.push_back(&hold);
  std::ranges::stable_sort(holds, {}, [](const Hold* hold) {
    return std::tuple(!hold->frozen, hold->count, hold->state);
  });
  std::vector<const Hold*> stuck;
  std::vector<const Hold*> lasting;
  if (holds.empty() || withhold(problem, holds)) stuck.swap(holds);
  for (const Hold* hold : holds) (withhold(problem, {&hold, 1}) ? stuck : lasting).push_back(hold);
  for (const Hold* hold : lasting) guard_against(problem, *hold);
  StepSet sample = problem.steps.select(problem.sample);
  Trial best = search_past_grids(problem, sample);

  bool swayed = false;
  const auto released = std::erase_if(stuck, [&](const Hold* hold) {
    if (!is_explained(problem, *hold, best.law)) return false;
    if (!is_exact(problem.setting, best.law, hold->state)) {
      swayed = guard_against(problem, *hold) || swayed;
    }
    return true;
  });
  if (released > 0) {
    problem.steps.withhold(rules_of(stuck), true);
    sample.prior = problem.steps.priors(problem.sample);
    best = swayed ? search(sample) : grow(sample, std::move(best), [&](const Trial& trial) {
      return admitted(sample, trial);
    });
  }
  return {std::move(sample), std::move(best), std::move(stuck), std::move(lasting)};
}

}  // namespace robsid::robust
