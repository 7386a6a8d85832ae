#include "certify/shares.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "certify/combination.hpp"
#include "certify/null_space.hpp"

namespace robsid {
namespace {

/// Whether exact shares could prove `count` attacks survivable, going by two of them.
bool worth_settling(Shares& shares, Index count) {
  if (count > shares.programs_left()) return false;
  const Vector before = shares.upper();
  const std::vector<Index> largest = indices_of_largest(before, count);
  double gain = 1;
  for (const Index step : {largest.front(), largest.back()}) {
    shares.settle(std::array{step});
    gain = std::min(gain, shares.upper()[step] / before[step]);
  }
  return 0.85 * gain * sum_of_largest(before, count) < 0.5;
}

}  // namespace

Shares::Shares(const Tall& z, Job& job, double work_share, double tolerance)
    : z_(z),
      context_(job.context),
      lewis_(lewis_rows(z, job)),
      upper_(moment_shares(lewis_.moment, lewis_.bound)),
      programs_left_(job.programs(z.rows(), z.cols(), work_share)),
      tolerance_(tolerance),
      settled_(Mask::Constant(z.rows(), false)) {}

bool Shares::settle(std::span<const Index> steps) {
  const Index first = std::ssize(steps_);
  const auto wanted = std::ranges::count_if(steps, [&](Index step) { return !settled_[step]; });
  if (wanted == 0 || programs_left_ == 0) return wanted == 0;
  if (!white_) white_ = whiten(z_, {}, context_);
  if (!white_->full_rank()) programs_left_ = 0;
  for (const Index step : steps) {
    if (settled_[step] || programs_left_ == 0) continue;
    settled_[step] = true;
    steps_.push_back(step);
    --programs_left_;
  }
  combinations_.resize(steps_.size());
  context_.parallel_for(std::ssize(steps_) - first, [&](Index i) {
    const Index step = steps_[first + i];
    const Image target = image_of(z_.row(step), *white_, context_);
    Vector& combination = combinations_[first + i];
    combination =
        least_peak(white_->rows, target.rows.transpose(), context_, tolerance_).combination;
    upper_[step] =
        std::min(upper_[step], combination_bound(*white_, target, combination, context_));
  });
  return std::ssize(steps_) - first == wanted;
}

bool Shares::settle_largest(Index count) {
  for (std::size_t before = steps_.size(); settle(indices_of_largest(upper_, count));) {
    if (std::exchange(before, steps_.size()) == steps_.size()) return true;
  }
  return false;
}

double Shares::settled_sum(Index count) const {
  return sum_of_largest(settled_.select(upper_, 0), count);
}

SurvivalEvidence Shares::evidence() const {
  SurvivalEvidence evidence{lewis_.evidence, steps_, Matrix(std::ssize(steps_), z_.rows())};
  for (Index i = 0; i < std::ssize(steps_); ++i) evidence.combinations.row(i) = combinations_[i];
  return evidence;
}

double constant_from_shares(double sum) {
  return sum < 1 - kVerdictMargin ? sum / (1 - sum) * (1 + rounding(0)) : kUnbounded;
}

Survival prove_survival(const Tall& z, Job& job) {
  constexpr double kHalf = 0.5 - kVerdictMargin;
  Shares shares(z, job, 0.3, 3e-3);  // A count needs no more digits.
  if (!shares.full_rank()) return {};
  const LewisRows& lewis = shares.lewis();
  const Index by_moment = count_below(lewis.evidence.weights, kMomentLimit / lewis.bound);
  const auto proved = [&] { return std::max(by_moment, count_below(shares.upper(), kHalf)); };
  if (worth_settling(shares, proved() + 1)) {
    // One more is out of reach as soon as that many exact shares reach a half.
    for (Index next = proved() + 1; shares.settled_sum(next) < kHalf; next = proved() + 1) {
      const Index left = shares.programs_left();
      shares.settle(indices_of_largest(shares.upper(), next));
      if (shares.programs_left() == left) break;
    }
  }
  const Index attacks = proved();
  if (attacks > by_moment) return {attacks, "shares", shares.evidence()};
  return {attacks, "moment", {.moment = lewis.evidence}};
}

Survival survivable_attacks(MatrixView z, const BoundOptions& options) {
  Job job(options);
  return prove_survival(to_tall(z, "z"), job);
}

}  // namespace robsid
