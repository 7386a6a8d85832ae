// Lemmas 1 to 3, Definition 2, Remark 2 and Theorem 2.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "certify/combination.hpp"
#include "certify/null_space.hpp"
#include "certify/shares.hpp"

namespace robsid {
namespace {

/// The sum, over the attacked rows, of the least peak that rebuilds each from the clean rows.
/// With fewer `programs` than rows it has only a lower bound.
Amplitude summed_peaks(const SplitRows& split, Index programs, Job& job) {
  if (!split.white.full_rank()) return {.lower = find_witness(split, 2, job).ratio};
  const Index count = std::min(programs, split.attacked.rows());
  Vector lower(count);
  Vector upper(count);
  job.context.parallel_for(count, [&](Index i) {
    const Image target{split.image.rows.row(i), split.image.error.row(i)};
    const LeastPeak solved = least_peak(split.white.rows, target.rows.transpose(), job.context);
    upper[i] = combination_bound(split.white, target, solved.combination, job.context);
    lower[i] = witness_ratio(split.clean, split.attacked.row(i), split.unwhitened(solved.direction),
                             job.context);
  });
  const bool complete = count == split.attacked.rows();
  return {lower.sum() * (1 - rounding(count)),
          complete ? upper.sum() * (1 + rounding(count)) : kUnbounded, complete};
}

/// Bounds the same sum without linear programs.
double summed_peaks_by_moment(const SplitRows& split, Job& job) {
  const LewisRows lewis = lewis_rows(split.clean, job);
  if (!std::isfinite(lewis.bound)) return kUnbounded;
  const Image targets = image_of(split.attacked, lewis.moment.white, job.context);
  return (row_norms(targets.rows) + targets.error).sum() * std::sqrt(lewis.bound) /
         lewis.moment.white.least_gain() * (1 + rounding(targets.rows.size()));
}

double lemma1_bound(const SplitRows& split, Context& context) {
  const Vector ones = Vector::Ones(split.attacked.rows());
  return spread_bound(split.white, split.image, ones, context);
}

/// The subsets of a given size, those with the largest sum of values first.
class SubsetsBySum {
 public:
  SubsetsBySum(const Vector& values, Index size)
      : values_(values), order_(indices_of_largest(values, values.size())) {
    std::vector<Index> places(size);
    std::iota(places.begin(), places.end(), 0);
    push(std::move(places));
  }

  [[nodiscard]] bool empty() const { return queue_.empty(); }
  /// No subset that is left has a larger sum.
  [[nodiscard]] double sum() const { return queue_.top().first; }

  std::vector<Index> pop() {
    const std::vector<Index> places = queue_.top().second;
    queue_.pop();
    // Each subset has one parent: itself, with the first member that has moved one place back.
    const Index size = std::ssize(places);
    for (Index i = 0; i < size; ++i) {
      if (places[i] + 1 < (i + 1 < size ? places[i + 1] : values_.size())) {
        std::vector<Index> child = places;
        ++child[i];
        push(std::move(child));
      }
      if (places[i] != i) break;
    }
    std::vector<Index> members(size);
    std::ranges::transform(places, members.begin(), [&](Index place) { return order_[place]; });
    return members;
  }

 private:
  void push(std::vector<Index> places) {
    double sum = 0;
    for (const Index place : places) sum += values_[order_[place]];
    queue_.emplace(sum * (1 + rounding(std::ssize(places))), std::move(places));
  }

  Vector values_;
  std::vector<Index> order_;
  std::priority_queue<std::pair<double, std::vector<Index>>> queue_;
};

}  // namespace

PaperBounds lemma_bounds(const Tall& z, const SplitRows& split, Job& job) {
  PaperBounds bounds;
  const Index count = split.attacked.rows();
  const bool affordable = count <= job.programs(split.clean.rows(), z.cols(), 0.5);
  if (split.white.full_rank()) {
    bounds.lemma1 = lemma1_bound(split, job.context);
    bounds.lemma2 =
        affordable ? summed_peaks(split, count, job).upper : summed_peaks_by_moment(split, job);
  }
  Shares shares(z, job);
  if (!shares.full_rank()) return bounds;
  const bool largest_settled = shares.settle_largest(1);
  bounds.exact = affordable && shares.settle(split.steps) && largest_settled;
  // With xi_1 = nu / (1 - nu) for the largest share nu, Lemma 3 reads s nu / (1 - s nu).
  const double largest = shares.upper().maxCoeff() * (1 + rounding(0));
  bounds.lemma3 = constant_from_shares(static_cast<double>(count) * largest);
  bounds.lemma3_sharp =
      constant_from_shares(rows_of(shares.upper(), split.steps).sum() * (1 + rounding(count)));
  bounds.remark2 = static_cast<Index>(0.5 * (1 - kVerdictMargin) / largest);
  return bounds;
}

PaperBounds paper_bounds(MatrixView z, const Mask& attacked, const BoundOptions& options) {
  Job job(options);
  const Tall rows = to_tall(z, "z");
  return lemma_bounds(rows, split_rows(rows, attacked, job.context), job);
}

Amplitude self_decomposable_amplitude(MatrixView z, Index s, const BoundOptions& options) {
  Job job(options);
  const Tall rows = to_tall(z, "z");
  require(s >= 1 && s < z.rows, "s is {}, but must be from 1 to {}, one less than the rows of z", s,
          z.rows - 1);
  Shares shares(rows, job);
  if (!shares.full_rank()) return {};
  shares.settle_largest(s == 1 ? 1 : 4 * s + 16);

  Amplitude found{.upper = 0};
  SubsetsBySum subsets(shares.upper(), s);
  const auto beyond_lower = [&](double bound) {
    return bound > found.lower * (1 + kVerdictMargin);
  };
  for (Index programs = std::max<Index>(1, job.programs(z.rows, z.cols));
       programs > 0 && !subsets.empty() && beyond_lower(constant_from_shares(subsets.sum()));
       programs -= s) {
    const double ceiling = constant_from_shares(subsets.sum());
    const Amplitude subset = summed_peaks({rows, subsets.pop(), job.context}, programs, job);
    found.lower = std::max(found.lower, subset.lower);
    found.upper = std::max(found.upper, std::min(subset.upper, ceiling));
  }
  if (!subsets.empty()) found.upper = std::max(found.upper, constant_from_shares(subsets.sum()));
  found.exact = !beyond_lower(found.upper);
  if (found.exact) found.lower = found.upper;
  return found;
}

NoiseErrorBound theorem2_bound(const Tall& z, const SplitRows& split, double constant,
                               double noise_sum, double gap, Context& context) {
  require(constant >= 0 && noise_sum >= 0 && gap >= 0,
          "constant, noise_sum and gap are {}, {} and {}, but none may be negative or NaN",
          constant, noise_sum, gap);
  const Whitened all = whiten(z, {}, context);
  if (constant >= 1 || !split.white.full_rank() || !all.full_rank()) return {};
  const double clean_error = (2 * noise_sum + gap) / (1 - constant) * (1 + rounding(0));
  const double printed = clean_error * (1 + constant) * all.inverse_norm();
  return {printed, std::min(printed, clean_error * split.white.inverse_norm())};
}

NoiseErrorBound noise_error_bound(MatrixView z, const Mask& attacked, double constant,
                                  double noise_sum, double gap) {
  Context context;
  const Tall rows = to_tall(z, "z");
  return theorem2_bound(rows, split_rows(rows, attacked, context), constant, noise_sum, gap,
                        context);
}

}  // namespace robsid
