#pragma once

// Every term of the objective and every inequality speaks of one step's residual r, and is a cone
// with a slack and a multiplier per step. Each kind eliminates its own variables, and shows the
// interior-point method only how its multiplier g, a vector like r, answers a change of r:
// g + dg = force + D dr.

#include <algorithm>
#include <array>
#include <memory>

#include "solve/hessian.hpp"

namespace robsid {

/// A value per step of a block.
using Line = std::array<double, kBlock>;

/// How much of the way to the boundary of a polyhedral cone a step may go.
inline constexpr double kPolyhedralReach = 0.999;

/// std::max by value, which compilers turn into one vector instruction.
constexpr double larger(double a, double b) { return a > b ? a : b; }

/// One block's residuals, a line per target.
struct ConeBlock {
  Index index = 0;
  Index count = 0;
  Index width = 0;
  const double* residuals = nullptr;
};

/// What the cones add up at an iterate.
struct ConeMeasures {
  double objective = 0;
  double dual_objective = 0;  ///< The sum of <g, r>, less the support of the constraints at g.
  double products = 0;        ///< Of slacks and multipliers, which the method drives to zero.
  double degree = 0;          ///< What `products` is on the central path at level 1.
  double violation = 0;       ///< The largest excess of a residual over a constraint.
};

/// What they add up along a direction.
struct DirectionMeasures {
  double primal = 0;        ///< The sum of d slack * multiplier.
  double dual = 0;          ///< The sum of slack * d multiplier.
  double both = 0;          ///< The sum of d slack * d multiplier.
  double primal_ratio = 0;  ///< The reciprocal of the longest safe step of the slacks.
  double dual_ratio = 0;    ///< The same for the multipliers.

  void add(double more_primal, double more_dual, double more_both) {
    primal += more_primal;
    dual += more_dual;
    both += more_both;
  }

  void limit(const Line& primal_ratios, const Line& dual_ratios, Index count, double reach) {
    primal_ratio = std::max(primal_ratio, kernels().largest(primal_ratios.data(), count) / reach);
    dual_ratio = std::max(dual_ratio, kernels().largest(dual_ratios.data(), count) / reach);
  }
};

/// One kind of cone, with its state for all steps. Different blocks may be handled at once.
class Cones {
 public:
  virtual ~Cones() = default;

  /// Places a block on the central path at `level`; `typical` is the size of a residual.
  virtual void start(const ConeBlock& block, double level, double typical) = 0;
  /// Adds the block's D to `hessian`.
  virtual void linearise(const ConeBlock& block, HessianSum& hessian, ConeMeasures& measures) = 0;
  /// Adds the block's g to the lines of `dual`.
  virtual void add_multipliers(const ConeBlock& block, double* dual) = 0;
  /// Adds the force of a step that aims at level zero.
  virtual void predict(const ConeBlock& block, double* force) = 0;
  /// Adds the force of a step that aims at `level` and makes up for the predicted step's curvature.
  virtual void correct(const ConeBlock& block, double level, double* force) = 0;
  /// Completes the direction for the last force from `moves`, the changes of the residuals.
  virtual void direct(const ConeBlock& block, const double* moves, DirectionMeasures& measures) = 0;
  virtual void advance(const ConeBlock& block, double primal, double dual) = 0;
};

/// The objective's term |r_target|.
std::unique_ptr<Cones> absolute_value_cones(Index steps, Index target);
/// The objective's term |r|, for `targets` targets.
std::unique_ptr<Cones> norm_cones(Index steps, Index targets);
/// The constraint sign * r_target <= bound.
std::unique_ptr<Cones> half_line_cones(Index steps, Index target, double sign, double bound);
/// The constraint |map r| <= bounds[step]. The bounds are positive, and may be infinite. The rows
/// of `map` are orthonormal; an empty one stands for the identity.
std::unique_ptr<Cones> ball_cones(const Vector& bounds, Index targets, Matrix map);

/// Zeroed lines for every block of a regression.
class BlockLines {
 public:
  BlockLines(Index steps, Index lines)
      : lines_(lines), buffer_(block_count(steps) * lines * kBlock) {
    std::fill_n(buffer_.data(), block_count(steps) * lines * kBlock, 0.0);
  }

  double* line(Index block, Index index) {
    return buffer_.data() + (block * lines_ + index) * kBlock;
  }
  [[nodiscard]] const double* line(Index block, Index index) const {
    return buffer_.data() + (block * lines_ + index) * kBlock;
  }

 private:
  Index lines_;
  Buffer buffer_;
};

}  // namespace robsid
