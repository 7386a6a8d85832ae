#include "identify/robust/log_trial.hpp"

#include <utility>

#include "identify/robust/admission.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {

struct LogTrial::Proposal {
  Index kept = 0;
  Index changed = 0;
  ResidualSums sums{};

  void merge(const Proposal& later) {
    kept += later.kept;
    changed += later.changed;
    sums.merge(later.sums);
  }
};

ROBSID_WIRE(LogTrial::Proposal, kept, changed, sums)
ROBSID_WIRE(Ruling, law, cut, failure_rate)
ROBSID_WIRE(SampleTrial, law, kept, picks)
ROBSID_WIRE(Verdicts, kept, flagged)

namespace {

template <class Value>
std::vector<Value> own_entries(const Segment& segment, const std::vector<Value>& selected,
                               const std::vector<Pick>& picks, Index size) {
  std::vector<Value> entries(size);
  for (const Pick& pick : picks_in(segment.index(), picks)) {
    std::copy_n(&selected[pick.at], pick.steps.size(), &entries[pick.steps.begin]);
  }
  return entries;
}

Totals store_trial(Segment& segment, const StepSet& steps, Trial trial) {
  Totals tail = measure(steps, trial);
  trial.law = {};
  SegmentTrial::edit(segment).trial = std::move(trial);
  return tail;
}

Totals judge_by_sample(Segment& segment, const Setting& setting, const SampleTrial& sampled) {
  const SegmentStepSet own(segment, setting);
  return store_trial(
      segment, own.steps,
      {sampled.law, own_entries(segment, sampled.kept, sampled.picks, own.steps.size())});
}

Totals judge_proposed(Segment& segment, const Setting& setting, const Law& law) {
  const SegmentStepSet own(segment, setting);
  Trial& trial = SegmentTrial::edit(segment).trial;
  trial.law = law;
  trial.kept = std::exchange(SegmentTrial::edit(segment).proposed, {});
  return store_trial(segment, own.steps, std::move(trial));
}

ResidualSums sum_proposed(const Segment& segment, const Setting& setting, const Matrix& coef) {
  return kept_sums(SegmentStepSet(segment, setting).steps, SegmentTrial::of(segment).proposed,
                   coef);
}

/// Proposes the steps that choose(steps, trial, levels) gives.
template <class Choose>
LogTrial::Proposal propose(Segment& segment, const Setting& setting, const Ruling& ruling,
                           const Choose& choose) {
  const SegmentStepSet own(segment, setting);
  SegmentTrial& state = SegmentTrial::edit(segment);
  Trial& trial = state.trial;
  trial.law = ruling.law;
  trial.cut = ruling.cut;
  trial.failure_rate = ruling.failure_rate;
  state.proposed = choose(own.steps, trial, segment.edit().scores);
  trial.law = {};
  return {count(state.proposed), state.proposed == trial.kept ? 0 : 1,
          kept_sums(own.steps, state.proposed, ruling.law.coef)};
}

LogTrial::Proposal propose_admitted(Segment& segment, const Setting& setting,
                                    const Ruling& ruling) {
  return propose(segment, setting, ruling, [](const StepSet& steps, const Trial& trial, auto&) {
    return admitted(steps, trial);
  });
}

LogTrial::Proposal propose_calm(Segment& segment, const Setting& setting, const Ruling& ruling,
                                const std::optional<SampleTrial>& calm) {
  const auto choose = [&](const StepSet& steps, const Trial& trial, std::vector<float>& level) {
    Marks passed = admitted(steps, trial);
    if (calm) {
      Marks kept = own_entries(segment, calm->kept, calm->picks, steps.size());
      level = levels(steps, judge(steps, calm->law, std::move(kept)), passed);
    } else {
      level = levels(steps, trial, passed);
    }
    return calm_steps(steps, level, std::move(passed));
  };
  return propose(segment, setting, ruling, choose);
}

LogTrial::Proposal propose_tail(Segment& segment, const Setting& setting, const Ruling& ruling,
                                const Reach& reach) {
  return propose(segment, setting, ruling,
                 [&](const StepSet& steps, const Trial& trial, const std::vector<float>& level) {
                   return with_tail(steps, trial, level, reach);
                 });
}

void store_verdicts(Segment& segment, Marks kept, std::vector<float> scores) {
  SegmentTrial& state = SegmentTrial::edit(segment);
  state.trial = {.law = {}, .kept = std::move(kept)};
  state.proposed = {};
  segment.edit().scores = std::move(scores);
}

Index score_segment(Segment& segment, const Setting& setting, double cut) {
  SegmentTrial& state = SegmentTrial::edit(segment);
  state.trial.cut = cut;
  std::vector<float> scores = step_scores(SegmentStepSet(segment, setting).steps, state.trial,
                                          std::move(segment.edit().scores));
  store_verdicts(segment, std::move(state.trial.kept), std::move(scores));
  return std::ranges::count_if(segment.state().scores, [](float score) { return score > 1; });
}

Done adopt_verdicts(Segment& segment, const std::vector<Pick>& picks, const Marks& kept,
                    const std::vector<float>& scores) {
  const std::span<const Pick> own = picks_in(segment.index(), picks);
  const Index size = own.empty() ? 0 : own.back().steps.end;
  store_verdicts(segment, own_entries(segment, kept, picks, size),
                 own_entries(segment, scores, picks, size));
  return {};
}

Verdicts verdicts_at(const Segment& segment, const std::vector<Pick>& picks) {
  const std::vector<Range> steps = steps_of(picks_in(segment.index(), picks));
  if (steps.empty()) return {};
  Verdicts found{.kept = gather(SegmentTrial::of(segment).trial.kept, steps), .flagged = {}};
  for (const float score : gather(segment.state().scores, steps))
    found.flagged.push_back(score > 1);
  return found;
}

}  // namespace

LogTrial::LogTrial(const Problem& problem, const Trial& sampled)
    : problem_(problem), log_(problem.source.log()), kept_(count(sampled.kept)) {
  rule(sampled.law, log_.ask<judge_by_sample>(problem.setting, carried_over(sampled)));
}

void LogTrial::keep_admitted() { refit(log_.ask<propose_admitted>(problem_.setting, ruling_)); }

void LogTrial::keep_calm(const std::optional<Trial>& calm) {
  refit(log_.ask<propose_calm>(problem_.setting, ruling_,
                               calm ? std::optional(carried_over(*calm)) : std::nullopt));
}

void LogTrial::keep_tail(const Reach& reach) {
  refit(log_.ask<propose_tail>(problem_.setting, ruling_, reach));
}

Index LogTrial::score() { return log_.ask<score_segment>(problem_.setting, ruling_.cut); }

SampleTrial LogTrial::carried_over(const Trial& sampled) const {
  return {sampled.law, sampled.kept, problem_.source.numbering().picks(problem_.sample)};
}

void LogTrial::rule(Law law, const Totals& tail) {
  const Cut cut = place_cut(tail, law.limit);
  ruling_ = {std::move(law), cut.distance, ratio(cut.failures, problem_.steps.size())};
}

void LogTrial::refit(Proposal proposal) {
  if (proposal.changed == 0 || too_few(problem_.steps.shape(), proposal.kept)) return;
  const Setting& setting = problem_.setting;
  bool first = true;
  const Law law = learn(setting, ruling_.law.coef, [&](const Matrix& coef) {
    return std::exchange(first, false) ? proposal.sums : log_.ask<sum_proposed>(setting, coef);
  });
  rule(law, log_.ask<judge_proposed>(setting, law));
  kept_ = proposal.kept;
}

std::vector<float> step_scores(const StepSet& steps, const Trial& trial, std::vector<float> level) {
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

void hand_to_segments(const Problem& problem, const Marks& kept, const std::vector<float>& scores) {
  problem.source.log().ask<adopt_verdicts>(problem.source.numbering().picks(problem.sample), kept,
                                           scores);
}

void Verdicts::merge(Verdicts& later) {
  merge_answers(kept, later.kept);
  merge_answers(flagged, later.flagged);
}

Verdicts gather_verdicts(const Problem& problem, std::span<const Range> steps) {
  return problem.source.log().ask<verdicts_at>(problem.source.numbering().picks(steps));
}

}  // namespace robsid::robust
