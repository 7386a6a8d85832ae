#pragma once

#include <functional>
#include <span>
#include <vector>

#include "identify/robust/row_rule.hpp"
#include "identify/robust/segment_trial.hpp"
#include "segments/segment_source.hpp"

namespace robsid::robust {

/// A segment's steps in standard form, with their priors. It refers to its own members.
struct SegmentStepSet {
  SegmentStepSet(const Segment& segment, const Setting& setting, StepChoice choice = kOwnSteps);
  SegmentStepSet(const SegmentStepSet&) = delete;
  SegmentStepSet& operator=(const SegmentStepSet&) = delete;

  SignalSource source;
  StepSet steps;
};

/// All steps of a log in standard form. What is known of each stays with its segment, and each
/// call takes a pass.
class LogSteps {
 public:
  /// The arguments must outlive it.
  LogSteps(const SegmentSource& source, const Setting& setting)
      : source_(&source), setting_(&setting) {}

  [[nodiscard]] Shape shape() const { return setting_->form.frame.apply(source_->shape()); }
  [[nodiscard]] Index size() const { return source_->shape().steps; }
  [[nodiscard]] Context& context() const { return source_->log().context(); }

  /// The given ascending steps, in memory.
  [[nodiscard]] StepSet select(std::span<const Range> steps) const;
  [[nodiscard]] std::vector<Prior> priors(std::span<const Range> steps) const;

  /// Of the steps that end at one of `rows`, those whose ranks `choose` gives for their number.
  [[nodiscard]] std::vector<Range> find(
      const RowRule& rows, const std::function<std::vector<Range>(Index)>& choose) const;

  void trust(const RowRule& rows);
  /// Withholds the open steps that use one of these rows. With `anew`, all others are open again.
  void withhold(const std::vector<RowRule>& rows, bool anew);
  /// How many steps would be withheld with those of these rows added.
  [[nodiscard]] Index count_withheld(const std::vector<RowRule>& rows) const;

 private:
  const SegmentSource* source_;
  const Setting* setting_;
  bool has_priors_ = false;
};

}  // namespace robsid::robust
