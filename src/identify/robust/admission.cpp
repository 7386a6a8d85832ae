#include "identify/robust/admission.hpp"

#include <cmath>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

/// The fewest of `tries` that independent failures at `rate` reach with less than kLimitChance.
Index unlikely_count(Index tries, double rate) {
  double exactly = std::pow(rate, tries);
  double at_least = exactly;
  Index failures = tries;
  for (; failures > 0 && at_least < kLimitChance; --failures) {
    exactly *= ratio(failures, tries - failures + 1) * (1 - rate) / rate;
    at_least += exactly;
  }
  return failures + 1;
}

/// The steps that use a row which was reached by a jump, unless the jump was a real change of
/// state. That shows where the next step passes although a bad reading would have failed it.
Marks after_doubtful_jumps(const StepSet& steps, const Trial& trial) {
  const auto limit = static_cast<float>(trial.law.limit);
  const float jump = std::max(2 * limit, static_cast<float>(trial.cut));
  Marks follows(steps.size());
  const Index size = steps.size();
  std::uint8_t* marks = follows.data();
  const float* sizes = trial.size.data();
  const float* echo = trial.echo.data();
  const float* leverage = trial.leverage.data();
  const float* distance = trial.distance.data();
  const std::uint8_t* linked = steps.linked.data();
#pragma omp simd
  for (Index step = 1; step < size; ++step) {
    const bool shows = echo[step - 1] > 4 * limit * (1 + leverage[step]);
    const bool real = shows & (distance[step] <= limit);
    marks[step] = (sizes[step - 1] > jump) & !real & linked[step];
  }
  const Index lags = steps.setting().lags;
  for (Index step = 1, reach = 0; lags > 1 && step < size; ++step) {
    reach = (marks[step] ? lags : reach - 1) * linked[step];
    marks[step] = reach > 0;
  }
  return follows;
}

float usual_leverage(const Trial& trial, const Marks& excluded) {
  constexpr std::size_t kEnoughSteps = 100;
  std::vector<float> values;
  values.reserve(kEnoughSteps);
  for (std::size_t step = 0; step < excluded.size(); step += 1 + excluded.size() / kEnoughSteps) {
    if (!excluded[step]) values.push_back(trial.leverage[step]);
  }
  return quantile(values, 0.5);
}

/// Marks the steps with more failures within `side` steps than `rate` explains, some on each side.
/// `counts` are the failures before each step, modulo 256, and reach `side` past both ends.
void mark_crowded(const std::uint8_t* counts, Index side, double rate, Marks& crowded) {
  const auto enough = static_cast<std::uint8_t>(unlikely_count(2 * side, rate));
  const Index size = std::ssize(crowded);
  std::uint8_t* marks = crowded.data();
#pragma omp simd
  for (Index step = 0; step < size; ++step) {
    const auto before = static_cast<std::uint8_t>(counts[step] - counts[step - side]);
    const auto after = static_cast<std::uint8_t>(counts[step + side + 1] - counts[step + 1]);
    marks[step] |=
        (before >= 2) & (after >= 2) & (static_cast<std::uint8_t>(before + after) >= enough);
  }
}

}  // namespace

Marks in_bursts(const StepSet& steps, const Trial& trial) {
  constexpr Index kSide = 8;
  constexpr Index kWideSide = 48;
  const Index size = steps.size();
  // How many steps have failed before each one, padded by a wide side at both ends.
  std::vector<std::uint8_t> failed(size + 2 * kWideSide + 1);
  Index failures = 0;
  for (Index step = 0; step < size + kWideSide; ++step) {
    failures += step < size && trial.fails(step) ? 1 : 0;
    failed[step + kWideSide + 1] = static_cast<std::uint8_t>(failures);
  }
  const double rate = std::clamp(trial.failure_rate.value_or(ratio(failures, size)), 0.1, 0.99);
  Marks burst(size);
  mark_crowded(&failed[kWideSide], kSide, rate, burst);
  // Where most of the log fails, a few failures in a row say nothing.
  if (rate > 0.5) mark_crowded(&failed[kWideSide], kWideSide, rate, burst);
  // Where a burst has bent the model, parts of it pass.
  for (auto last = std::ranges::find(burst, 1); last != burst.end();) {
    const auto next = std::find(last + 1, burst.end(), 1);
    if (next != burst.end() && next - last <= 2 * kSide) std::fill(last, next, 1);
    last = next;
  }
  return burst;
}

Marks admitted(const StepSet& steps, const Trial& trial) {
  const Marks doubtful = after_doubtful_jumps(steps, trial);
  const float high = 3 * usual_leverage(trial, doubtful);
  const auto cut = static_cast<float>(trial.cut);
  Marks kept = in_bursts(steps, trial);
  std::uint8_t* marks = kept.data();
  const std::uint8_t* doubts = doubtful.data();
  const Prior* prior = steps.prior.data();
  const float* distance = trial.distance.data();
  const float* leverage = trial.leverage.data();
  const Index size = steps.size();
#pragma omp simd
  for (Index step = 0; step < size; ++step) {
    const bool out =
        marks[step] | (distance[step] > cut) | (doubts[step] & (leverage[step] > high));
    marks[step] = (prior[step] == Prior::kTrusted) | ((prior[step] == Prior::kOpen) & !out);
  }
  return kept;
}

bool too_few(const StepSet& steps, const Marks& kept) {
  return too_few(steps.shape(), count(kept));
}

Trial grow(const StepSet& steps, Trial trial, const std::function<Marks(const Trial&)>& admit) {
  constexpr int kMostRounds = 25;
  const auto hash = [](const Marks& marks) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(marks.data()), marks.size()});
  };
  std::unordered_set<std::size_t> seen{hash(trial.kept)};
  for (int round = 0; round < kMostRounds; ++round) {
    Marks kept = admit(trial);
    if (!seen.insert(hash(kept)).second || too_few(steps, kept)) break;
    trial = try_steps(steps, std::move(kept), trial.law.coef);
  }
  return trial;
}

}  // namespace robsid::robust
