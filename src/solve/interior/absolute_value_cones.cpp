#include <algorithm>
#include <cmath>

#include "solve/interior/cones.hpp"

namespace robsid {
namespace {

/// |r| = up + down, where r = up - down and both are positive. The multiplier g lies between -1
/// and 1; its distances from them, `above` and `below`, are kept so that they can become tiny.
class AbsoluteValueCones final : public Cones {
 public:
  AbsoluteValueCones(Index steps, Index target) : target_(target), state_(steps, kLines) {}

  void start(const ConeBlock& block, double level, double /*typical*/) override {
    const Lines at = lines(block);
    for (Index t = 0; t < block.count; ++t) {
      const double size = std::abs(at.r[t]);
      const double lesser =
          (level + level * level / (std::sqrt(level * level + size * size) + size)) / 2;
      at.up[t] = lesser + std::max(at.r[t], 0.0);
      at.down[t] = lesser + std::max(-at.r[t], 0.0);
      at.above[t] = level / at.up[t];
      at.below[t] = level / at.down[t];
    }
  }

  void linearise(const ConeBlock& block, HessianSum& hessian, ConeMeasures& measures) override {
    const Lines at = lines(block);
    double* entry = hessian.entry(target_, target_);
    double objective = 0;
    double aligned = 0;
    double products = 0;
#pragma omp simd reduction(+ : objective, aligned, products)
    for (Index t = 0; t < block.count; ++t) {
      const double inverse = 1 / (at.above[t] * at.below[t]);
      at.over_above[t] = inverse * at.below[t];
      at.over_below[t] = inverse * at.above[t];
      at.weight[t] = 1 / (at.up[t] * at.over_above[t] + at.down[t] * at.over_below[t]);
      entry[t] += at.weight[t];
      objective += std::abs(at.r[t]);
      aligned += at.g(t) * at.r[t];
      products += at.up[t] * at.above[t] + at.down[t] * at.below[t];
    }
    measures.objective += objective;
    measures.dual_objective += aligned;
    measures.products += products;
    measures.degree += 2 * static_cast<double>(block.count);
  }

  void add_multipliers(const ConeBlock& block, double* dual) override {
    const Lines at = lines(block);
    dual += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) dual[t] += at.g(t);
  }

  void predict(const ConeBlock& block, double* force) override {
    const Lines at = lines(block);
    force += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) force[t] += at.aim(t, 0, 0);
  }

  void correct(const ConeBlock& block, double level, double* force) override {
    const Lines at = lines(block);
    force += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) {
      force[t] += at.aim(t, (level + at.d_up[t] * at.d_g[t]) * at.over_above[t],
                         (level - at.d_down[t] * at.d_g[t]) * at.over_below[t]);
    }
  }

  void direct(const ConeBlock& block, const double* moves, DirectionMeasures& measures) override {
    const Lines at = lines(block);
    moves += target_ * kBlock;
    Line primal_ratios;
    Line dual_ratios;
    double primal = 0;
    double dual = 0;
    double both = 0;
#pragma omp simd reduction(+ : primal, dual, both)
    for (Index t = 0; t < block.count; ++t) {
      const double d_g = at.d_g[t] += at.weight[t] * moves[t];
      const double d_up = at.d_up[t] += at.up[t] * at.over_above[t] * d_g;
      const double d_down = at.d_down[t] -= at.down[t] * at.over_below[t] * d_g;
      primal += d_up * at.above[t] + d_down * at.below[t];
      dual += (at.down[t] - at.up[t]) * d_g;
      both += (d_down - d_up) * d_g;
      primal_ratios[t] = larger(-d_up * at.down[t], -d_down * at.up[t]) / (at.up[t] * at.down[t]);
      dual_ratios[t] = larger(d_g * at.over_above[t], -d_g * at.over_below[t]);
    }
    measures.add(primal, dual, both);
    measures.limit(primal_ratios, dual_ratios, block.count, kPolyhedralReach);
  }

  void advance(const ConeBlock& block, double primal, double dual) override {
    const Lines at = lines(block);
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) {
      at.up[t] += primal * at.d_up[t];
      at.down[t] += primal * at.d_down[t];
      at.above[t] -= dual * at.d_g[t];
      at.below[t] += dual * at.d_g[t];
    }
  }

 private:
  static constexpr Index kLines = 10;

  struct Lines {
    const double* r;
    double* up;
    double* down = up + kBlock;
    double* above = down + kBlock;
    double* below = above + kBlock;
    double* over_above = below + kBlock;
    double* over_below = over_above + kBlock;
    double* weight = over_below + kBlock;
    double* d_up = weight + kBlock;
    double* d_down = d_up + kBlock;
    double* d_g = d_down + kBlock;

    [[nodiscard]] double g(Index t) const { return (below[t] - above[t]) / 2; }

    /// Sets the direction for dr = 0, given what up and down would become if g stayed. Returns
    /// the force.
    [[nodiscard]] double aim(Index t, double new_up, double new_down) const {
      d_up[t] = new_up - up[t];
      d_down[t] = new_down - down[t];
      d_g[t] = weight[t] * (r[t] - new_up + new_down);
      return g(t) + d_g[t];
    }
  };

  Lines lines(const ConeBlock& block) {
    return {block.residuals + target_ * kBlock, state_.line(block.index, 0)};
  }

  Index target_;
  BlockLines state_;
};

}  // namespace

std::unique_ptr<Cones> absolute_value_cones(Index steps, Index target) {
  return std::make_unique<AbsoluteValueCones>(steps, target);
}

}  // namespace robsid
