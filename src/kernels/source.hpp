#pragma once

// The seam between the numerics and the place where a log is kept. A long log is reached in two
// ways only: a pass that brings back small totals, and a bounded selection of steps.

#include <optional>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "kernels/pass.hpp"

namespace robsid {

class StepTable;

/// The coordinates in which a source shows its steps. Empty members change nothing.
struct Frame {
  /// Each column, regressors first and then targets, becomes (value - centre) * scale.
  Vector centre{};
  Vector scale{};
  /// Shows these regressors alone.
  std::optional<std::vector<Range>> regressors{};
  /// The regressors that are shown then become basis * z.
  std::optional<Matrix> basis{};
  /// Shows this target alone.
  std::optional<Index> target{};

  [[nodiscard]] Shape apply(Shape shape) const;
};

/// The steps of a regression, numbered from zero. Every value is finite.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual Shape shape() const = 0;
  /// Whether the last regressor is the constant 1.
  [[nodiscard]] virtual bool has_intercept() const = 0;
  /// An upper bound on the absolute values of each column, regressors first.
  [[nodiscard]] virtual Vector magnitudes() const = 0;

  /// Runs a pass over all steps. The totals do not depend on the number of threads.
  virtual Totals run(const Pass& pass, const Frame& frame, Context& context) const = 0;
  /// Brings the given steps into memory, in the given order.
  virtual StepTable select(std::span<const Range> steps, const Frame& frame,
                           Context& context) const = 0;
};

/// About `wanted` of `steps` steps, in evenly spread stretches of `stretch`; all if that is fewer.
std::vector<Range> spread_steps(Index steps, Index wanted, Index stretch);

}  // namespace robsid
