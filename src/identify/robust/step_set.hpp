#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "identify/robust/known_entries.hpp"
#include "identify/robust/standard_form.hpp"
#include "kernels/step_table.hpp"

namespace robsid::robust {

/// A yes or no per step.
using Marks = std::vector<std::uint8_t>;

/// What is settled about a step before its residual is seen.
enum class Prior : std::uint8_t { kOpen, kWithheld, kTrusted };

/// What all sets of steps of one log share. Sizes are in standard units.
struct Setting {
  StandardForm form;
  Index lags = 1;
  Index inputs = 0;
  Index input_taps = 1;  ///< Per input.
  Vector floor{};        ///< The least noise variance of each state.
  Vector precision{};    ///< The relative rounding error of each state.
  Vector rounding{};     ///< The variance of that error at a usual value.
  KnownEntries known{};
};

/// Steps in standard form, in the order of time: a segment, or a selection in memory.
class StepSet {
 public:
  /// The steps of `source`, which end at `rows`. The arguments must outlive the set.
  StepSet(const Source& source, std::span<const Range> rows, const Setting& setting,
          Context& context);
  /// A `table` of the given `steps` of a log.
  StepSet(StepTable table, std::span<const Range> steps, std::vector<Prior> priors,
          const Setting& setting, Context& context);

  /// The given steps, in memory.
  [[nodiscard]] StepSet select(std::span<const Range> steps) const;

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Index size() const { return shape_.steps; }
  [[nodiscard]] const Setting& setting() const { return *setting_; }
  [[nodiscard]] Context& context() const { return *context_; }
  /// The steps of a set that came from select().
  [[nodiscard]] const StepTable& table() const { return *table_; }
  Totals run(const Pass& pass) const;

  Marks linked;  ///< Whether a step ends one row after the step before it.
  std::vector<Prior> prior;

 private:
  const Source* source_ = nullptr;
  std::shared_ptr<const StepTable> table_;
  const Setting* setting_ = nullptr;
  Context* context_ = nullptr;
  Shape shape_;
};

Index count(const Marks& marks);

/// Which steps have this prior.
Marks marks_of(const StepSet& steps, Prior prior);

/// The stretches of marked steps.
std::vector<Range> stretches_of(const Marks& marks);

/// The entries of `values` at `steps`.
template <class Value>
std::vector<Value> gather(const std::vector<Value>& values, std::span<const Range> steps) {
  std::vector<Value> picked;
  for (const Range& range : steps) {
    picked.insert(picked.end(), values.begin() + range.begin, values.begin() + range.end);
  }
  return picked;
}

/// The reverse of gather(), for a set of `size` steps. The others are not marked.
Marks scatter(const Marks& marks, std::span<const Range> steps, Index size);

}  // namespace robsid::robust
