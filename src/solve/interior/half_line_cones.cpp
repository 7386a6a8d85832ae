#include <algorithm>

#include "solve/interior/cones.hpp"

namespace robsid {
namespace {

/// slack = bound - sign * r once feasible, with a positive `price` as its multiplier.
class HalfLineCones final : public Cones {
 public:
  HalfLineCones(Index steps, Index target, double sign, double bound)
      : target_(target), sign_(sign), bound_(bound), state_(steps, kLines) {}

  void start(const ConeBlock& block, double level, double typical) override {
    const Lines at = lines(block);
    for (Index t = 0; t < block.count; ++t) {
      at.slack[t] = std::max({at.room(t), -at.room(t) / 2, typical / 2});
      at.price[t] = level / at.slack[t];
    }
  }

  void linearise(const ConeBlock& block, HessianSum& hessian, ConeMeasures& measures) override {
    const Lines at = lines(block);
    double* entry = hessian.entry(target_, target_);
    Line excess;
    double aligned = 0;
    double products = 0;
#pragma omp simd reduction(+ : aligned, products)
    for (Index t = 0; t < block.count; ++t) {
      at.over_slack[t] = 1 / at.slack[t];
      entry[t] += at.price[t] * at.over_slack[t];
      excess[t] = -at.room(t);
      aligned += at.price[t] * excess[t];
      products += at.slack[t] * at.price[t];
    }
    measures.dual_objective += aligned;
    measures.products += products;
    measures.degree += static_cast<double>(block.count);
    measures.violation =
        std::max(measures.violation, kernels().largest(excess.data(), block.count));
  }

  void add_multipliers(const ConeBlock& block, double* dual) override {
    const Lines at = lines(block);
    dual += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) dual[t] += at.sign * at.price[t];
  }

  void predict(const ConeBlock& block, double* force) override {
    const Lines at = lines(block);
    force += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) force[t] += at.aim(t, 0);
  }

  void correct(const ConeBlock& block, double level, double* force) override {
    const Lines at = lines(block);
    force += target_ * kBlock;
#pragma omp simd
    for (Index t = 0; t < block.count; ++t)
      force[t] += at.aim(t, level - at.d_slack[t] * at.d_price[t]);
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
      const double move = at.sign * moves[t];
      const double d_slack = at.d_slack[t] -= move;
      const double d_price = at.d_price[t] += at.price[t] * at.over_slack[t] * move;
      primal += d_slack * at.price[t];
      dual += at.slack[t] * d_price;
      both += d_slack * d_price;
      primal_ratios[t] = -d_slack * at.over_slack[t];
      dual_ratios[t] = -d_price / at.price[t];
    }
    measures.add(primal, dual, both);
    measures.limit(primal_ratios, dual_ratios, block.count, kPolyhedralReach);
  }

  void advance(const ConeBlock& block, double primal, double dual) override {
    const Lines at = lines(block);
#pragma omp simd
    for (Index t = 0; t < block.count; ++t) {
      at.slack[t] += primal * at.d_slack[t];
      at.price[t] += dual * at.d_price[t];
    }
  }

 private:
  static constexpr Index kLines = 5;

  struct Lines {
    const double* r;
    double sign;
    double bound;
    double* slack;
    double* price = slack + kBlock;
    double* over_slack = price + kBlock;
    double* d_slack = over_slack + kBlock;
    double* d_price = d_slack + kBlock;

    [[nodiscard]] double room(Index t) const { return bound - sign * r[t]; }

    /// Sets the direction for dr = 0 that aims at this product. Returns the force.
    [[nodiscard]] double aim(Index t, double product) const {
      d_slack[t] = room(t) - slack[t];
      const double new_price = (product - price[t] * d_slack[t]) * over_slack[t];
      d_price[t] = new_price - price[t];
      return sign * new_price;
    }
  };

  Lines lines(const ConeBlock& block) {
    return {block.residuals + target_ * kBlock, sign_, bound_, state_.line(block.index, 0)};
  }

  Index target_;
  double sign_;
  double bound_;
  BlockLines state_;
};

}  // namespace

std::unique_ptr<Cones> half_line_cones(Index steps, Index target, double sign, double bound) {
  return std::make_unique<HalfLineCones>(steps, target, sign, bound);
}

}  // namespace robsid
