#pragma once

#include "segments/numbering.hpp"
#include "segments/segmented_log.hpp"

namespace robsid {

/// What the segments say of the steps that they have just laid out.
struct StepCensus {
  std::vector<Index> counts{};  ///< Per segment.
  Index missing = 0;            ///< The steps that missing values took.
  Vector magnitudes{};          ///< As Source::magnitudes().

  /// Counts the steps that the segment has in its state.
  static StepCensus of(const Segment& segment, StepChoice choice);
  void merge(StepCensus& later);
};
ROBSID_WIRE(StepCensus, counts, missing, magnitudes)

/// The steps of a segmented log. Passes must be able to describe themselves, and selections ascend.
class SegmentSource final : public Source {
 public:
  /// The steps under `structure` that are usable under `usable` too. This starts a new fit: the
  /// segments forget all but their limits.
  SegmentSource(SegmentedLog& log, const Structure& structure, const Structure& usable);
  /// Steps that the segments have laid out already.
  SegmentSource(SegmentedLog& log, Structure structure, StepChoice choice, StepCensus census);

  [[nodiscard]] SegmentedLog& log() const { return *log_; }
  [[nodiscard]] const Structure& structure() const { return structure_; }
  [[nodiscard]] StepChoice choice() const { return choice_; }
  [[nodiscard]] const Numbering& numbering() const { return numbering_; }
  [[nodiscard]] Index missing_steps() const { return census_.missing; }

  [[nodiscard]] Shape shape() const override;
  [[nodiscard]] bool has_intercept() const override { return structure_.offset; }
  [[nodiscard]] Vector magnitudes() const override { return census_.magnitudes; }
  Totals run(const Pass& pass, const Frame& frame, Context& context) const override;
  StepTable select(std::span<const Range> steps, const Frame& frame,
                   Context& context) const override;

 private:
  SegmentedLog* log_;
  Structure structure_;
  StepChoice choice_;
  StepCensus census_;
  Numbering numbering_;
};

/// How many steps are usable under each structure, in one pass.
std::vector<Index> count_steps(SegmentedLog& log, const std::vector<Structure>& structures);

}  // namespace robsid
