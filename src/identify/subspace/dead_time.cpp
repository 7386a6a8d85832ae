#include "identify/subspace/dead_time.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/linalg.hpp"
#include "identify/tuning.hpp"
#include "kernels/quick_product.hpp"

namespace robsid::subspace {
namespace {

/// The predictor's loss as one input's delay varies. The other lines are factorised once.
class DelayProfile {
 public:
  DelayProfile(Arx& arx, Index input) : arx_(arx), input_(input) {
    const Range own = arx.input_past(input);
    for (Index line = 0; line <= arx.constant(); ++line) {
      (line >= own.begin && line < own.end ? moving_ : others_).push_back(line);
    }
    for (Index line = arx.present_outputs().begin; line < arx.lines(); ++line) {
      moving_.push_back(line);
    }
    Matrix gram = arx.gram()(others_, others_);
    gram.diagonal().array() += tuning::kRidge * (gram.diagonal().array() + 1);
    whiten_ = whitener(gram).transpose();
  }

  double at(Index delay) {
    if (losses_.contains(delay)) return losses_[delay];
    arx_.set_delay(input_, delay);
    const Matrix shared = quick_times(arx_.gram()(moving_, others_), whiten_);
    const Matrix left = arx_.gram()(moving_, moving_) - quick_times_transposed(shared, shared);
    const Index own = arx_.input_past(input_).size();
    const Matrix cross = left.bottomLeftCorner(arx_.outputs(), own);
    const Vector before = left.diagonal().tail(arx_.outputs());
    const Matrix coef = solve_normal(left.topLeftCorner(own, own), cross);
    without_ = loss(before);
    losses_[delay] = loss(before - coef.cwiseProduct(cross).rowwise().sum());
    least_ = std::min(least_, losses_[delay]);
    return losses_[delay];
  }

  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double without() const { return without_; }

 private:
  [[nodiscard]] double loss(const Vector& squares) const {
    const Vector floor = arx_.records().floor.cwiseMax(100 * tuning::kRidge) * arx_.weight();
    return arx_.weight() * (squares.cwiseMax(0) + floor).array().log().sum();
  }

  Arx& arx_;
  Index input_;
  std::vector<Index> others_;
  std::vector<Index> moving_;  // the input's past, and the outputs
  Matrix whiten_;
  std::map<Index, double> losses_;
  double least_ = HUGE_VAL;
  double without_ = 0;
};

}  // namespace

Index scan_delay(Arx& arx, Index input) {
  DelayProfile profile(arx, input);
  const auto is_free = [&](Index delay) {
    return profile.at(delay) <= profile.least() + tuning::kFreeDelay;
  };
  std::vector<Index> grid;
  for (Index delay = 0; delay <= longest_delay(arx.records());
       delay = std::max(delay + 1, delay * 7 / 4)) {
    grid.push_back(delay);
    const double lost = profile.at(delay) - profile.least();
    // A faint effect may be the blur of a far stronger one that comes much later.
    const double effect = profile.without() - profile.least();
    const bool is_faint = effect < tuning::kFaintEffect * arx.weight();
    if (lost > tuning::kCostlyDelay + (is_faint ? tuning::kLostEffect * effect : 0)) break;
  }
  const auto last = std::find_if(grid.rbegin(), grid.rend(), is_free);
  if (last == grid.rend()) return 0;
  Index low = *last;
  for (Index high = last == grid.rbegin() ? low : last[-1]; high - low > 1;) {
    const Index middle = (low + high) / 2;
    (is_free(middle) ? low : high) = middle;
  }
  const auto coefficients = static_cast<double>(arx.input_past(input).size() * arx.outputs());
  return profile.without() - profile.least() > tuning::kEffectPrice * coefficients ? low : 0;
}

Index longest_delay(const Records& records) {
  Index longest = 0;
  for (const Range& run : records.runs) longest = std::max(longest, run.size());
  return std::min(tuning::kLongestDelay, longest / 4);
}

Estimate search_delays(Estimate estimate, const Records& records, const RefineOptions& options,
                       double price) {
  RefineOptions brief = options;
  brief.most_passes = tuning::kPassesPerDelay;
  bool moved = false;
  for (Index input = 0; input < records.inputs.rows(); ++input) {
    // In a loop, a longer delay can pass for the controller.
    const subspace::Wiring& wiring = estimate.form.wiring;
    const Index longest = wiring.one_step ? wiring.delay[input] : longest_delay(records);
    const Estimate before = estimate;
    std::set<Index> tried{estimate.form.wiring.delay[input]};
    const auto improves = [&](Index step) {
      Estimate trial = estimate;
      Index& delay = trial.form.wiring.delay[input];
      delay = std::clamp<Index>(delay + step, 0, longest);
      if (!tried.insert(delay).second) return false;
      trial = refine(std::move(trial), records, brief);
      if (!(trial.loss < estimate.loss - 2 * options.tolerance)) return false;
      estimate = std::move(trial);
      return true;
    };
    // A pattern search: the step doubles while it pays, and else shrinks.
    for (Index step = -std::max<Index>(1, *tried.begin() / 8);;) {
      if (improves(step)) {
        step *= 2;
      } else if (improves(-step)) {
        step *= -2;
      } else if (std::abs(step) > 1) {
        step /= std::min<Index>(3, std::abs(step));
      } else {
        break;
      }
    }
    if (estimate.loss < before.loss - price) {
      moved = true;
    } else {
      estimate = before;
    }
  }
  return moved ? refine(std::move(estimate), records, options) : estimate;
}

}  // namespace robsid::subspace
