#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "solve/interior/lorentz.hpp"

namespace robsid {
namespace {

// A step that comes too near the curved boundary of a cone leaves little room for the next.
constexpr double kLorentzReach = 0.99;

/// The slack's tail is gain * map * r once feasible. For a norm in the objective its head is free
/// and the multiplier's head is 1; for a ball, the gain is 1 / bound and the slack's head is 1.
class LorentzCones final : public Cones {
 public:
  LorentzCones(Index steps, Index targets, const Vector* bounds, Matrix map)
      : is_ball_(bounds != nullptr),
        targets_(targets),
        tails_(map.size() > 0 ? map.rows() : targets),
        map_(std::move(map)),
        back_(map_.transpose()),
        metric_(map_.size() > 0 ? times(back_, map_) : Matrix::Identity(targets, targets)),
        state_(steps, kScalarLines + kPoints * (1 + tails_) + targets) {
    for (Index step = 0; step < steps; ++step)
      state_.line(step / kBlock, 0)[step % kBlock] = is_ball_ ? 1 / (*bounds)[step] : 1;
  }

  void start(const ConeBlock& block, double level, double typical) override {
    const Lines at = lines(block);
    to_tail(at.slack, block, at, block.residuals);
    Line factors;
    at.cone.tail_dots(factors, at.slack, at.slack);
    for (Index t = 0; t < block.count; ++t) {
      const double size = std::sqrt(factors[t]);
      // Large residuals stay further from the boundary, where their determinants would cancel.
      at.emphasis[t] = is_ball_ ? ball_emphasis(at.gain[t], level) : 1 + size / (4 * typical);
      const double product = level * at.emphasis[t];
      at.slack[t] = is_ball_ ? std::max(1.0, 1.25 * size)
                             : product / 2 + std::sqrt(product * product / 4 + factors[t]);
      factors[t] =
          is_ball_ ? -product / (at.slack[t] * at.slack[t] - factors[t]) : -1 / at.slack[t];
      at.multiplier[t] = is_ball_ ? -factors[t] * at.slack[t] : 1;
    }
    kernel_.scale(at.multiplier + kBlock, at.slack + kBlock, tails_, factors.data(), block.width);
  }

  void linearise(const ConeBlock& block, HessianSum& hessian, ConeMeasures& measures) override {
    const Lines at = lines(block);
    at.cone.find_scaling(at.scaling, at.slack, at.multiplier);
    add_hessian(block, at, hessian);
    measures.products += at.cone.total_product(at.slack, at.multiplier);

    double* wanted = at.d_slack;
    to_tail(wanted, block, at, block.residuals);
    Line squares;
    Line aligned;
    at.cone.tail_dots(squares, wanted, wanted);
    at.cone.tail_dots(aligned, wanted, at.multiplier);
    const auto values = [&](const double* line) {
      return Eigen::Map<const Eigen::ArrayXd>(line, block.count);
    };
    measures.degree += values(at.emphasis).sum();
    measures.dual_objective -= values(aligned.data()).sum();
    if (!is_ball_) {
      measures.objective += values(squares.data()).sqrt().sum();
      return;
    }
    measures.dual_objective -= values(at.multiplier).sum();
    for (Index t = 0; t < block.count; ++t) {
      if (squares[t] > 1)
        measures.violation = std::max(measures.violation, (std::sqrt(squares[t]) - 1) / at.gain[t]);
    }
  }

  void add_multipliers(const ConeBlock& block, double* dual) override {
    const Lines at = lines(block);
    add_from_tail(dual, block, at, at.multiplier);
  }

  void predict(const ConeBlock& block, double* force) override {
    const Lines at = lines(block);
    std::fill_n(at.target, point_size(), 0.0);
    aim(block, at, block.residuals);
    add_from_tail(force, block, at, at.d_multiplier);
  }

  void correct(const ConeBlock& block, double level, double* force) override {
    const Lines at = lines(block);
    Line levels;
    for (Index t = 0; t < block.count; ++t) {
      if (is_ball_) at.emphasis[t] = ball_emphasis(at.gain[t], level);
      levels[t] = level * at.emphasis[t];
    }
    at.cone.corrected_target(at.target, at.scaling, at.slack, at.d_slack, levels, at.d_multiplier);
    aim(block, at, block.residuals);
    add_from_tail(force, block, at, at.d_multiplier);
  }

  void direct(const ConeBlock& block, const double* moves, DirectionMeasures& measures) override {
    const Lines at = lines(block);
    aim(block, at, block.residuals, moves);
    add_multiple(at.d_multiplier, at.multiplier, -1, point_size());
    measures.add(at.cone.total_product(at.d_slack, at.multiplier),
                 at.cone.total_product(at.slack, at.d_multiplier),
                 at.cone.total_product(at.d_slack, at.d_multiplier));
    Line primal_ratios;
    Line dual_ratios;
    at.cone.step_ratios(primal_ratios, at.slack, at.scaling.slack_det, at.d_slack);
    at.cone.step_ratios(dual_ratios, at.multiplier, at.scaling.multiplier_det, at.d_multiplier);
    measures.limit(primal_ratios, dual_ratios, block.count, kLorentzReach);
  }

  void advance(const ConeBlock& block, double primal, double dual) override {
    const Lines at = lines(block);
    add_multiple(at.slack, at.d_slack, primal, point_size());
    add_multiple(at.multiplier, at.d_multiplier, dual, point_size());
  }

 private:
  static constexpr Index kScalarLines = 5;
  static constexpr Index kPoints = 6;

  struct Lines {
    LorentzBlock cone;
    double* gain;
    double* emphasis;  // the step's share of the central path's level
    LorentzScaling scaling;
    double* slack;
    double* multiplier;
    double* d_slack;
    double* d_multiplier;
    double* target;
    double* room;  // a line per target
  };

  [[nodiscard]] Index point_size() const { return (1 + tails_) * kBlock; }

  Lines lines(const ConeBlock& block) {
    Parts parts(state_.line(block.index, 0));
    const auto scalar = [&] { return parts.take(kBlock); };
    const auto point = [&] { return parts.take(point_size()); };
    return {{block, tails_}, scalar(),     scalar(), {point(), scalar(), scalar(), scalar()},
            point(),         point(),      point(),  point(),
            point(),         parts.take(0)};
  }

  /// A ball far smaller than the level would push with huge multipliers from all sides and make the
  /// Hessian singular to rounding, so it waits at a level of its own size.
  static double ball_emphasis(double gain, double level) { return 1 / std::max(1.0, gain * level); }

  static void add_multiple(double* to, const double* from, double factor, Index size) {
    Eigen::Map<Vector>(to, size) += factor * Eigen::Map<const Vector>(from, size);
  }

  /// The tail of `point` = gain * map * r.
  void to_tail(double* point, const ConeBlock& block, const Lines& at, const double* r) const {
    if (map_.size() > 0) {
      kernel_.multiply(point + kBlock, map_.data(), tails_, r, targets_, block.width);
      r = point + kBlock;
    }
    kernel_.scale(point + kBlock, r, tails_, at.gain, block.width);
  }

  /// map' * the tail of `point`, valid until the next call.
  const double* mapped_back(const ConeBlock& block, const Lines& at, const double* point) const {
    if (map_.size() == 0) return point + kBlock;
    kernel_.multiply(at.room, back_.data(), targets_, point + kBlock, tails_, block.width);
    return at.room;
  }

  /// Adds what a multiplier is to the residual: -gain * map' * its tail.
  void add_from_tail(double* lines, const ConeBlock& block, const Lines& at,
                     const double* point) const {
    Line factors;
    for (Index t = 0; t < kBlock; ++t) factors[t] = -at.gain[t];
    kernel_.add_scaled(lines, mapped_back(block, at, point), targets_, factors.data(), block.width);
  }

  /// 1 / W^2 is (I + 2 w w') / eta^2 on the tails. A free head is eliminated, which turns the 2
  /// into -2 / (2 w_head^2 - 1).
  void add_hessian(const ConeBlock& block, const Lines& at, HessianSum& hessian) const {
    Line isotropic{};
    Line radial{};
    for (Index t = 0; t < block.count; ++t) {
      const double root = at.gain[t] * at.scaling.over_eta[t];
      isotropic[t] = root * root;
      radial[t] = isotropic[t] * (is_ball_ ? 2 : -2 / (2 * at.scaling.w[t] * at.scaling.w[t] - 1));
    }
    const double* w = mapped_back(block, at, at.scaling.w);
    for (Index i = 0; i < targets_; ++i) {
      Line factors;
      kernel_.scale(factors.data(), w + i * kBlock, 1, radial.data(), block.width);
      kernel_.add_scaled(hessian.entry(i, 0), w, i + 1, factors.data(), block.width);
      for (Index j = map_.size() > 0 ? 0 : i; j <= i; ++j)
        add_multiple(hessian.entry(i, j), isotropic.data(), metric_(i, j), block.width);
    }
  }

  /// For residuals that become r + moves, sets d_slack, and d_multiplier to the new multiplier
  /// target - d_slack / W^2.
  void aim(const ConeBlock& block, const Lines& at, const double* r,
           const double* moves = nullptr) const {
    to_tail(at.d_slack, block, at, r);
    add_multiple(at.d_slack + kBlock, at.slack + kBlock, -1, tails_ * kBlock);
    if (moves != nullptr) {
      // Added last: near the end they are far smaller than the residuals.
      to_tail(at.d_multiplier, block, at, moves);
      add_multiple(at.d_slack + kBlock, at.d_multiplier + kBlock, 1, tails_ * kBlock);
    }
    Line along;
    Line shrink{};
    at.cone.tail_dots(along, at.scaling.w, at.d_slack);
    for (Index t = 0; t < block.count; ++t) {
      const double w = at.scaling.w[t];
      const double weight = at.scaling.over_eta[t] * at.scaling.over_eta[t];
      const double stretch = 2 * w * w - 1;
      if (is_ball_) {
        at.d_slack[t] = 1 - at.slack[t];
        at.d_multiplier[t] = at.target[t] - weight * (stretch * at.d_slack[t] - 2 * w * along[t]);
        along[t] = 2 * weight * (w * at.d_slack[t] - along[t]);
      } else {
        const double over_stretch = 1 / stretch;
        at.d_slack[t] = ((at.target[t] - 1) / weight + 2 * w * along[t]) * over_stretch;
        at.d_multiplier[t] = 1;
        along[t] = 2 * (w * (at.target[t] - 1) + weight * along[t]) * over_stretch;
      }
      shrink[t] = -weight;
    }
    at.cone.combine_tails(at.d_multiplier, at.d_slack, shrink, at.scaling.w, along);
    add_multiple(at.d_multiplier + kBlock, at.target + kBlock, 1, tails_ * kBlock);
  }

  const Kernels& kernel_ = kernels();
  bool is_ball_;
  Index targets_;
  Index tails_;
  Matrix map_;
  Matrix back_;
  Matrix metric_;
  BlockLines state_;
};

}  // namespace

std::unique_ptr<Cones> norm_cones(Index steps, Index targets) {
  if (targets == 1) return absolute_value_cones(steps, 0);
  return std::make_unique<LorentzCones>(steps, targets, nullptr, Matrix());
}

std::unique_ptr<Cones> ball_cones(const Vector& bounds, Index targets, Matrix map) {
  return std::make_unique<LorentzCones>(bounds.size(), targets, &bounds, std::move(map));
}

}  // namespace robsid
