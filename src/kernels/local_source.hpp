#pragma once

#include "kernels/source.hpp"

namespace robsid {

/// A source whose steps this process can read, a stretch at a time, from any thread.
class LocalSource : public Source {
 public:
  Totals run(const Pass& pass, const Frame& frame, Context& context) const final;
  StepTable select(std::span<const Range> steps, const Frame& frame, Context& context) const final;

 protected:
  /// Writes (value - centre) * scale for the given `columns` of at most kBlock `steps`, to one
  /// line of `out` each. The columns are the regressors, the targets and last the row numbers;
  /// `centre` and `scale` start at the first of `columns`.
  virtual void pack(Range steps, Range columns, const double* centre, const double* scale,
                    double* out) const = 0;
  /// A block's panel of all those columns, if the source keeps its steps in that form.
  [[nodiscard]] virtual const double* stored(Index /*block*/) const { return nullptr; }

 private:
  class Reader;
  class StoredReader;
};

}  // namespace robsid
