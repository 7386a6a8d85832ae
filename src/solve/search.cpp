#include "solve/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/require.hpp"

namespace robsid {

// Taking the part in the regressors' span out of g makes it feasible. No leverage exceeds 1, so
// that moves no row by more than the imbalance, and <g, r> by no more than that times |r|.
double DualMeasures::bound() const {
  return (aligned - imbalance * std::sqrt(squares)) / std::max(1.0, peak + imbalance);
}

Search::Search(Problem problem, const Stopping& stopping, Context& context)
    : problem_(std::move(problem)),
      stopping_(stopping),
      context_(&context),
      coef_(problem_.conditioning().least_squares),
      rounding_(problem_.rounding(coef_)) {
  require(stopping.tolerance >= 0 && stopping.tolerance < 1,
          "tolerance is {}, but must be at least 0 and below 1", stopping.tolerance);
  require(stopping.max_iterations >= 1, "max_iterations is {}, but must be at least 1",
          stopping.max_iterations);
}

Status Search::status() const {
  if (solved()) return Status::kOptimal;
  return iterations_ >= stopping_.max_iterations ? Status::kIterationLimit : Status::kStalled;
}

bool Search::next_iteration() {
  if (solved() || iterations_ >= stopping_.max_iterations) return false;
  ++iterations_;
  context_->report("solving", NAN);
  return true;
}

void Search::offer_point(const Matrix& coef, double objective) {
  if (!(objective <= objective_ + rounding_ / 16)) return;
  coef_ = coef;
  objective_ = objective;
  rounding_ = problem_.rounding(coef);
}

SmoothedSums Search::evaluate(const SmoothedPoint& point, const SmoothedRequest& request) {
  SmoothedSums sums = robsid::evaluate(problem_.view(), point, request, *context_);
  imbalance_ = problem_.projected_norm(sums.pull);
  const auto steps = static_cast<double>(shape().steps);
  some_tiny_ = sums.weights * sums.norms > 1e3 * steps * steps || sums.norms <= allowed_gap();
  offer_point(point.coef, sums.norms);
  offer_bound(DualMeasures{sums.aligned, sums.peak, imbalance_, sums.squares}.bound(), [&] {
    return
        [point](const View& view, Context& context) { return smoothed_dual(view, point, context); };
  });
  return sums;
}

// The smoothing costs the sum of |r| - |r|^2 / omega, which is below smoothing^2 * weights.
double Search::harmless_smoothing(double weights) const {
  return std::max(std::sqrt(allowed_gap() / (8 * weights)), least_smoothing());
}

double Search::least_smoothing() const {
  constexpr double kTiny = 1e-100;  // whose cube can still be inverted
  return std::max(rounding_ / static_cast<double>(2 * shape().steps), kTiny);
}

void Search::whiten() {
  problem_ = problem_.whitened(coef_, *context_);
  lower_bound_ = 0;
  dual_ = {};
}

}  // namespace robsid
