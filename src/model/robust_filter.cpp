#include "model/robust_filter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/gaussian.hpp"

namespace robsid {
namespace {

/// The standard deviation of the first state, in units of the noise. Where that is too little, the
/// next rows surprise and widen it.
constexpr double kPriorWidth = 1e6;
/// The chance that Gaussian noise surprises.
constexpr double kSurpriseChance = 1e-5;
constexpr Index kMostAccounts = 4;
/// An account that costs this much more than the likeliest is dropped.
constexpr double kHopelessCost = 40;
/// A cause's rate is its share of about this many rows, and at least kRarest.
constexpr double kRateRows = 50;
constexpr double kRarest = 1e-3;

/// Whether two estimates predict alike, to within the noise.
bool alike(const StateEstimate& first, const StateEstimate& second) {
  const double ratio = (1 + first.spread) / (1 + second.spread);
  return ratio > 0.5 && ratio < 2 && (first.state - second.state).squaredNorm() < 1;
}

/// In units of the noise.
double worst_miss(const Comparison& comparison, const Vector& noise) {
  const auto misses = comparison.innovation.cwiseQuotient(noise).array();
  return misses.isNaN().select(0, misses).abs().maxCoeff();
}

}  // namespace

RobustFilter::RobustFilter(const NormalForm& form)
    : form_(&form),
      step_(form),
      gates_{0},
      accounts_(kMostAccounts),
      next_accounts_(kMostAccounts),
      comparisons_(kMostAccounts),
      believed_(kMostAccounts) {
  for (Index readings = 1; readings <= form.outputs(); ++readings) {
    gates_.push_back(hotelling_limit(static_cast<double>(readings), 1e9, kSurpriseChance));
  }
  comparisons_[0].innovation = comparisons_[0].white = Vector::Zero(form.outputs());
}

bool RobustFilter::is_calm() const {
  const Account& account = accounts_[0];
  return account.calm_rows >= form_->horizon ||
         (account.calm_rows > 0 &&
          account.estimate.spread <= static_cast<double>(form_->outputs()));
}

bool RobustFilter::settled() const {
  // A log that is far noisier than the model says would never be calm.
  return started() && (is_calm() || restless_rows_ >= 2 * form_->horizon);
}

bool RobustFilter::start(const double* readings, const DelayLine& inputs) {
  const Index n = form_->order();
  if (std::none_of(readings, readings + form_->outputs(),
                   [](double reading) { return std::isfinite(reading); })) {
    return false;
  }
  accounts_[0] = {.estimate = {form_->resting_state(readings, inputs.drive()),
                               kPriorWidth * Matrix::Identity(n, n),
                               kPriorWidth * kPriorWidth * static_cast<double>(n)},
                  .rates = {kRarest, kRarest, kRarest}};
  count_ = 1;
  restless_rows_ = 0;
  return true;
}

bool RobustFilter::push(const double* readings, const DelayLine& inputs) {
  const bool had_estimate = started();
  if (!had_estimate && !start(readings, inputs)) return false;
  for (Index parent = 0; parent < count_; ++parent) {
    step_.run(accounts_[parent].estimate, readings, inputs, 0, comparisons_[parent],
              believed_[parent]);
  }
  likeliest_parent_ = 0;
  if (count_ == 1 && believed_[0].spread == 0 && is_usual(comparisons_[0])) {
    follow({}, readings, inputs, accounts_[0]);
  } else {
    keep_likeliest(readings, inputs);
  }
  if (!started() || comparison().readings == 0) return false;
  restless_rows_ = is_calm() ? 0 : restless_rows_ + 1;
  return had_estimate;
}

void RobustFilter::add_branches(Index parent) {
  const Account& account = accounts_[parent];
  const auto& [innovation, white, readings, distance, log_volume] = comparisons_[parent];
  const double cost = account.cost + log_volume;
  // An estimate that has overflowed is lost. With the last of them the filter starts again.
  if (!std::isfinite(cost + distance + believed_[parent].spread)) return;
  if (is_usual(comparisons_[parent])) return branches_.push_back({cost + distance, parent, kNone});
  // Each cause has whichever variance suits this row best. An innovation is less often gross.
  const auto size = static_cast<double>(readings);
  const double outlier = cost + size * (1 + std::log(distance / size));
  for (const Cause cause : {kBadReading, kLargeInnovation, kPush}) {
    const double gross = cause == kLargeInnovation ? std::log(distance / gates_[readings]) : 0;
    branches_.push_back({outlier + gross - 2 * std::log(account.rates[cause]), parent, cause});
  }
}

void RobustFilter::keep_likeliest(const double* readings, const DelayLine& inputs) {
  branches_.clear();
  for (Index parent = 0; parent < count_; ++parent) add_branches(parent);
  std::ranges::sort(branches_, {}, [](const Branch& branch) {
    return std::tuple(branch.cost, branch.parent, branch.cause);
  });
  count_ = 0;
  for (const Branch& branch : branches_) {
    const double cost = branch.cost - branches_[0].cost;
    if (count_ == kMostAccounts || cost > kHopelessCost) break;
    Account& next = next_accounts_[count_];
    follow(branch, readings, inputs, next);
    next.cost = cost;
    count_ += std::none_of(next_accounts_.data(), &next, [&](const Account& likelier) {
      return alike(likelier.estimate, next.estimate);
    });
  }
  if (started()) likeliest_parent_ = branches_[0].parent;
  accounts_.swap(next_accounts_);
}

void RobustFilter::follow(const Branch& branch, const double* readings, const DelayLine& inputs,
                          Account& next) {
  const Account& parent = accounts_[branch.parent];
  const Comparison& comparison = comparisons_[branch.parent];
  if (branch.cause == kBadReading) {
    withhold_worst(parent.estimate, branch.parent, readings, inputs, next.estimate);
  } else if (branch.cause == kPush) {
    // A push may be larger than its first row shows.
    const double push = 2 * worst_miss(comparison, form_->noise);
    step_.run(parent.estimate, readings, inputs, std::min(push, 1e100), spare_, next.estimate);
  } else {
    std::swap(next.estimate, believed_[branch.parent]);
  }
  next.rates = parent.rates;
  next.calm_rows = parent.calm_rows;
  if (comparison.readings == 0) return;
  next.calm_rows = branch.cause == kNone ? parent.calm_rows + 1 : 0;
  for (double& rate : next.rates) rate = std::max(rate * (1 - 1 / kRateRows), kRarest);
  if (branch.cause != kNone) next.rates[branch.cause] += 1 / kRateRows;
}

/// Leaves out the readings that miss by most, until the others are no surprise.
void RobustFilter::withhold_worst(const StateEstimate& now, Index parent, const double* readings,
                                  const DelayLine& inputs, StateEstimate& next) {
  kept_readings_ = Eigen::Map<const Vector>(readings, form_->outputs());
  const Comparison* last = &comparisons_[parent];
  do {
    const auto misses = last->innovation.cwiseQuotient(form_->noise).array();
    const double worst = worst_miss(*last, form_->noise);
    kept_readings_ = (misses.abs() >= worst / 2).select(NAN, kept_readings_);
    step_.run(now, kept_readings_.data(), inputs, 0, spare_, next);
    last = &spare_;
  } while (last->readings > 0 && !is_usual(*last));
}

}  // namespace robsid
