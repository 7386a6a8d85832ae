#pragma once

#include <utility>
#include <vector>

#include "kernels/panel.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// The size of a regression y ~ coef z.
struct Shape {
  Index steps = 0;
  Index regressors = 0;
  Index targets = 0;
};

/// Up to kBlock consecutive steps, as panels. Steps from `count` up to `width` are zero.
struct Block {
  const double* z = nullptr;
  const double* y = nullptr;
  const double* rows = nullptr;  ///< The row of the log at which each step ends.
  Index first = 0;               ///< The number of the first step.
  Index count = 0;
  Index width = 0;
};

class BlockReader {
 public:
  virtual ~BlockReader() = default;
  [[nodiscard]] virtual Shape shape() const = 0;
  /// The block stays valid until the next read.
  virtual Block read(Index block) = 0;
};

/// What a pass brings back. The totals of two stretches merge into those of both.
struct Totals {
  std::vector<double> sums{};
  std::vector<double> maxima{};
  std::vector<double> kept{};  ///< Joined in the order of the steps; a pass bounds its length.

  /// Takes in the totals of the stretch that follows.
  void merge(const Totals& later);
};

/// Hands out consecutive parts of a list of sums, so that a pass and the code that reads its
/// totals can share one layout.
template <class Value>
class Parts {
 public:
  explicit Parts(Value* sums) : next_(sums) {}
  Value* take(Index size) { return std::exchange(next_, next_ + size); }

 private:
  Value* next_;
};

class Writer;

/// One sweep over all steps. It holds plain parameters and is run on several stretches at once.
class Pass {
 public:
  virtual ~Pass() = default;
  /// The totals of no steps.
  [[nodiscard]] virtual Totals start(const Shape& shape) const = 0;
  /// Adds `blocks` to `totals`. It may read the blocks next to them too, for overlap.
  virtual void run(BlockReader& reader, Range blocks, Totals& totals) const = 0;
  /// For a source in other processes. Only a pass that keeps nothing per step can do this.
  virtual void describe(Writer& out) const;
};

}  // namespace robsid
