#pragma once

#include <optional>
#include <span>

#include "identify/robust/problem.hpp"
#include "identify/robust/tail_reach.hpp"

namespace robsid::robust {

/// What the segments need of a Trial beside its arrays.
struct Ruling {
  Law law;
  double cut = 0;
  double failure_rate = 0;
};

/// A trial of the problem's sample, to be carried over to all steps.
struct SampleTrial {
  Law law;
  Marks kept;
  std::vector<Pick> picks;
};

/// A Trial of all steps of a long log, whose arrays stay with the segments. Each refit takes two
/// passes, and is skipped if it would keep the same steps or too few.
class LogTrial {
 public:
  /// Judges all steps by a trial of the problem's sample. The problem must outlive it.
  LogTrial(const Problem& problem, const Trial& sampled);

  [[nodiscard]] const Law& law() const { return ruling_.law; }
  [[nodiscard]] Index kept() const { return kept_; }

  /// Refits on the admitted steps.
  void keep_admitted();
  /// Refits on the admitted steps that lie clear of all episodes. Those show under the law of
  /// `calm`, a trial of the sample, or else under its own.
  void keep_calm(const std::optional<Trial>& calm);
  /// Refits with the steps within `reach` as well.
  void keep_tail(const Reach& reach);
  /// Leaves each segment with its kept steps and their scores. Returns how many are flagged.
  Index score();

  struct Proposal;

 private:
  [[nodiscard]] SampleTrial carried_over(const Trial& sampled) const;
  void rule(Law law, const Totals& tail);
  void refit(Proposal proposal);

  const Problem& problem_;
  SegmentedLog& log_;
  Ruling ruling_;
  Index kept_;
};

/// Each step's score, from its distance and its `level` as from levels().
std::vector<float> step_scores(const StepSet& steps, const Trial& trial, std::vector<float> level);

/// Leaves the segments as LogTrial::score() does, for a log whose sample has all its steps.
void hand_to_segments(const Problem& problem, const Marks& kept, const std::vector<float>& scores);

/// Whether each of the ascending `steps` of a screened log is kept, and whether it is flagged.
struct Verdicts {
  Marks kept;
  Marks flagged;

  void merge(Verdicts& later);
};
Verdicts gather_verdicts(const Problem& problem, std::span<const Range> steps);

}  // namespace robsid::robust
