#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "solve/hessian.hpp"
#include "solve/newton_system.hpp"
#include "solve/stages.hpp"
#include "solve/step_hessian.hpp"

namespace robsid {
namespace {

class SmoothingPath {
 public:
  SmoothingPath(Search& search, bool by_steps)
      : search_(search),
        passes_per_hessian_(hessian_cost(search.shape())),
        dense_(by_steps || passes_per_hessian_ < 8) {
    if (by_steps) by_steps_.emplace(search.problem().view(), search.context());
  }

  void run() {
    start();
    while (search_.next_iteration() && factorise()) {
      const Matrix step = solve(sums_.pull);
      const double decrement = inner(sums_.pull, step);
      // Near the smoothed minimum, steps move each residual by less than its omega.
      const bool centred = decrement < 0.1 * (sums_.smoothed - sums_.norms);
      if (centred && search_.shape().targets == 1) try_band(point_.coef + step);
      if (search_.solved()) return;
      if (centred && sums_.norms - sums_.aligned > search_.allowed_gap() / 2 &&
          point_.smoothing > search_.least_smoothing()) {
        smooth_less(step);
        continue;
      }
      if (centred && !try_proof(step, decrement)) return;
      if (search_.solved() || !descend(step, decrement)) return;
    }
  }

 private:
  void start() {
    point_ = {search_.coef(), search_.least_smoothing()};
    const SmoothedSums sums = search_.evaluate(point_, {.quantile = true});
    const auto steps = static_cast<double>(search_.shape().steps);
    lower_third_ = sums.lower_third;
    // With so few steps, reweighting has collapsed many residuals, and some of them wrongly.
    const double usual = by_steps_ ? search_.mean_residual() : sums.lower_third;
    point_.smoothing = std::max(usual / 8, search_.allowed_gap() / steps);
    measure();
  }

  void measure() {
    const Curvature summed = dense_ ? Curvature::kHessian : Curvature::kMajorant;
    sums_ = search_.evaluate(point_,
                             {.curvature = by_steps_ ? Curvature::kNone : summed, .drift = true});
  }

  bool factorise() {
    if (by_steps_) return by_steps_->factorise(point_);
    if (switch_to_dense_ && !std::exchange(dense_, true)) measure();
    std::optional<Matrix> factor =
        dense_ ? ridged_cholesky(sums_.curvature) : ridged_inverse(sums_.curvature);
    if (factor) factor_ = std::move(*factor);
    return factor.has_value();
  }

  Matrix solve(const Matrix& wanted) {
    if (by_steps_) return by_steps_->solve(wanted);
    if (dense_) return solve_within(std::nullopt, factor_, wanted);
    constexpr double kMostPasses = 200;
    const Effort effort{
        .reduction = 0.01,
        .most_passes = static_cast<int>(std::min(passes_per_hessian_, kMostPasses))};
    NewtonStep found = solve_by_passes(search_, point_, sums_.pull, wanted, factor_, effort);
    switch_to_dense_ = switch_to_dense_ || (!found.accurate && hessian_fits(search_.shape()));
    return std::move(found.step);
  }

  /// Offers Newton's dual point, solved for in full once a step is too small for the point to take
  /// it. False if that has failed so often that only rounding errors can be the cause.
  bool try_proof(Matrix step, double decrement) {
    constexpr int kMostFailures = 8;
    constexpr int kMostPasses = 1000;
    const bool settled = decrement < 1e-6 * search_.allowed_gap() + search_.rounding() / 16;
    if (dense_) {
      for (int round = 0; round < (settled ? 3 : 1) && !search_.solved(); ++round) {
        step += solve(search_.evaluate({point_.coef, point_.smoothing, step}).pull);
      }
    } else if (settled) {
      solve_by_passes(search_, point_, sums_.pull, sums_.pull, factor_,
                      {.reduction = 1e-9, .most_passes = kMostPasses});
    }
    return !settled || ++failed_proofs_ < kMostFailures;
  }

  /// The smoothed minimum is off by the random pull of the steps within the smoothing, so it is
  /// sure of the signs of all residuals but some multiple of sqrt(p * those steps).
  void try_band(const Matrix& coef) {
    const auto p = static_cast<double>(search_.shape().regressors);
    const double density = static_cast<double>(search_.shape().steps) / (3 * lower_third_);
    const double wanted = band_margin_ * (std::sqrt(p * density * point_.smoothing) + p);
    band_margin_ *= 1.5;
    solve_band(search_, coef, wanted / density, static_cast<Index>(wanted));
  }

  /// Follows the tangent of the path, which is exact for residuals that end at zero.
  void smooth_less(const Matrix& step) {
    shrink_ = std::clamp(
        corrections_ <= 1 ? shrink_ * shrink_ : (corrections_ > 3 ? std::sqrt(shrink_) : shrink_),
        1e-3, 0.3);
    corrections_ = 0;
    const double needed =
        point_.smoothing * search_.allowed_gap() / (4 * (sums_.norms - sums_.aligned));
    const double smoothing =
        std::max({point_.smoothing * shrink_, needed, search_.least_smoothing()});
    point_.coef += step + solve((smoothing - point_.smoothing) * sums_.drift);
    point_.smoothing = smoothing;
    measure();
  }

  /// A line search. The objective is close to piecewise linear, so it steps back to where the
  /// tangents at both ends meet.
  bool descend(const Matrix& step, double decrement) {
    constexpr int kMostTrials = 30;
    ++corrections_;
    const Matrix origin = point_.coef;
    const double before = sums_.smoothed;
    double length = 1;
    for (int trial = 0; trial < kMostTrials; ++trial) {
      point_.coef = origin + length * step;
      measure();
      const double slope = -inner(sums_.pull, step);
      const double change = sums_.smoothed - before;
      if (slope <= 0.25 * decrement ? change <= search_.rounding()
                                    : change < -0.2 * length * decrement)
        return true;
      const double meeting = (length * slope - change) / (slope + decrement);
      length = meeting > 0 ? std::min(meeting, 0.7 * length) : length / 16;
    }
    return false;
  }

  Search& search_;
  double passes_per_hessian_;
  bool dense_;
  bool switch_to_dense_ = false;
  std::optional<StepHessian> by_steps_;
  SmoothedPoint point_;
  SmoothedSums sums_;
  Matrix factor_;  // of the Hessian, or the inverse of the majorant
  double lower_third_ = 0;
  double band_margin_ = 8;
  double shrink_ = 0.2;
  int corrections_ = 2;
  int failed_proofs_ = 0;
};

}  // namespace

void follow_smoothing_path(Search& search) { SmoothingPath(search, false).run(); }
void follow_path_by_steps(Search& search) { SmoothingPath(search, true).run(); }

}  // namespace robsid
