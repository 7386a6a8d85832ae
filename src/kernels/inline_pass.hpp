#pragma once

#include <functional>

#include "kernels/step_table.hpp"

namespace robsid {

/// Runs visit(blocks, totals) as a pass over a table in memory, for work that reads the blocks
/// itself and keeps state of its own. The totals start as `sums` and `maxima` zeros.
inline Totals run_inline(const StepTable& table, Index sums, Index maxima,
                         const std::function<void(Range, Totals&)>& visit, Context& context) {
  class InlinePass final : public Pass {
   public:
    InlinePass(Index sums, Index maxima, const std::function<void(Range, Totals&)>& visit)
        : sums_(sums), maxima_(maxima), visit_(visit) {}

    [[nodiscard]] Totals start(const Shape& /*shape*/) const override {
      return {.sums = std::vector<double>(sums_), .maxima = std::vector<double>(maxima_)};
    }
    void run(BlockReader& /*reader*/, Range blocks, Totals& totals) const override {
      visit_(blocks, totals);
    }

   private:
    Index sums_;
    Index maxima_;
    const std::function<void(Range, Totals&)>& visit_;
  };
  return table.run(InlinePass(sums, maxima, visit), {}, context);
}

}  // namespace robsid
