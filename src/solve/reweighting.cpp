#include <algorithm>
#include <cmath>
#include <vector>

#include "core/linalg.hpp"
#include "solve/anderson.hpp"
#include "solve/newton_system.hpp"
#include "solve/stages.hpp"

namespace robsid {
namespace {

class Reweighting {
 public:
  Reweighting(Search& search, double patience)
      : search_(search), patience_(patience), point_{search.coef(), search.least_smoothing()} {}

  void run() {
    while (search_.next_iteration()) {
      const SmoothedSums sums = search_.evaluate(
          point_,
          {.curvature = refresh_ ? Curvature::kMajorant : Curvature::kNone, .quantile = refresh_});
      if (search_.solved()) return;
      if (!(sums.smoothed <= last_objective_ + search_.rounding())) {
        back_off();
        continue;
      }
      if (refresh_ && !adopt_curvature(sums.curvature)) return;
      Matrix next = anderson_.advance(point_.coef, sums.pull);
      decrement_ = inner(sums.pull, anderson_.plain_step());
      const bool slow = is_slow(sums);
      try_proof(sums, slow);
      if (search_.solved() || slow) return;
      last_coef_ = std::exchange(point_.coef, std::move(next));
      last_objective_ = sums.smoothed;
      try_exact_steps(sums);
      plan_next_pass(sums);
    }
  }

 private:
  /// A plain step with the current weights cannot raise the objective.
  void back_off() {
    point_.coef = refresh_ && anderson_.mixes() && fresh_
                      ? Matrix(last_coef_ + anderson_.plain_step())
                      : last_coef_;
    last_objective_ = INFINITY;
    anderson_.forget();
    refresh_ = true;
    gaps_.push_back(gaps_.empty() ? INFINITY : gaps_.back());
  }

  bool adopt_curvature(const Matrix& curvature) {
    std::optional<Matrix> inverse = ridged_inverse(curvature);
    if (inverse) anderson_.set_preconditioner(std::move(*inverse));
    return inverse.has_value();
  }

  /// Extrapolates the fall of the decrement, which goes with the square of the gap.
  bool is_slow(const SmoothedSums& sums) {
    constexpr Index kWindow = 4;
    gaps_.push_back(std::min(std::sqrt(std::abs(decrement_) / sums.norms),
                             gaps_.empty() ? INFINITY : gaps_.back()));
    if (std::ssize(gaps_) <= kWindow) return std::ssize(gaps_) > patience_;
    const double rate = std::log(gaps_[gaps_.size() - 1 - kWindow] / gaps_.back()) / kWindow;
    const double remaining = std::log(4 * search_.imbalance() * sums.norms / search_.allowed_gap());
    return !(remaining < patience_ * rate);
  }

  /// Where some residuals are tiny, rounding blurs their g, and only Newton's dual point is sharp.
  void try_proof(const SmoothedSums& sums, bool last_chance) {
    constexpr int kMostPasses = 3;
    if (!(search_.some_tiny() || last_chance) || decrement_ > proof_due_ * search_.allowed_gap() ||
        sums.norms - sums.aligned > search_.allowed_gap() / 2) {
      return;
    }
    proof_due_ = decrement_ / search_.allowed_gap() / 100;
    solve_by_passes(search_, point_, sums.pull, sums.pull, anderson_.preconditioner(),
                    {.most_passes = kMostPasses});
  }

  /// Tries whenever a third of the residuals have fallen well below the others, and below where
  /// they were at the last try.
  void try_exact_steps(const SmoothedSums& sums) {
    const double mean = sums.norms / static_cast<double>(search_.shape().steps);
    if (!refresh_ || sums.lower_third > std::min(mean / 5, exact_due_)) return;
    const auto fit = std::isinf(exact_due_) ? fit_exact_sample : fit_exact_steps;
    exact_due_ = sums.lower_third / 3;
    fit(search_, point_.coef, sums.lower_third);
    // With faint noise that fit is not the answer, but it is many passes nearer.
    if (search_.objective() < sums.norms - 2 * decrement_) {
      point_.coef = search_.coef();
      anderson_.forget();
    }
  }

  void plan_next_pass(const SmoothedSums& sums) {
    // Once the weights have settled, so has the majorant.
    constexpr double kSettled = 0.05;
    fresh_ = refresh_;
    const bool quick = gaps_.size() > 1 && gaps_.back() < 0.5 * gaps_[gaps_.size() - 2];
    refresh_ = !quick || std::abs(sums.weights - last_weights_) > kSettled * sums.weights;
    last_weights_ = sums.weights;
    const double smoothing = search_.harmless_smoothing(sums.weights) / 4;
    if (gaps_.size() == 1 || smoothing < point_.smoothing / 2) {
      last_objective_ +=
          std::max(0.0, smoothing * smoothing - point_.smoothing * point_.smoothing) * sums.weights;
      point_.smoothing = std::max(smoothing, search_.least_smoothing());
    }
  }

  Search& search_;
  double patience_;
  SmoothedPoint point_;
  Anderson anderson_;
  bool refresh_ = true;  // whether the coming pass measures the majorant
  bool fresh_ = true;    // whether the last one did
  Matrix last_coef_;
  double last_objective_ = INFINITY;
  double last_weights_ = 0;
  double decrement_ = 0;  // of the last plain step
  std::vector<double> gaps_;
  double exact_due_ = INFINITY;
  double proof_due_ = 0.01;
};

}  // namespace

void reweight(Search& search, double patience) { Reweighting(search, patience).run(); }

}  // namespace robsid
