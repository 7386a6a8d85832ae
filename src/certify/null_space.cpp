#include "certify/null_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "certify/combination.hpp"
#include "certify/weights.hpp"

namespace robsid {
namespace {

constexpr int kGammaRounds = 80;
constexpr Index kWitnessStarts = 32;
/// Up to so many attacked steps, every sign pattern is tried; the second if nothing else decides.
constexpr Index kAlwaysExact = 7;
constexpr Index kExactToDecide = 12;
/// How many of more steps to branch on, if nothing else decides.
constexpr Index kBranchesToDecide = 5;

Index sign_patterns(Index rows) { return Index{1} << (rows - 1); }

/// The targets of one case of GammaEvidence: the signed sum of the `branched`, then the others.
Image case_targets(const Image& attacked, const std::vector<Index>& branched, Index pattern) {
  std::vector<Index> order = other_rows(branched, attacked.rows.rows());
  order.insert(order.begin(), branched[0]);
  Image targets{rows_of(attacked.rows, order), rows_of(attacked.error, order)};
  for (std::size_t j = 1; j < branched.size(); ++j) {
    targets.rows.row(0) +=
        ((pattern >> (j - 1)) % 2 == 0 ? 1 : -1) * attacked.rows.row(branched[j]);
    targets.error[0] += attacked.error[branched[j]];
  }
  targets.error *= 2;  // for the rounding of that sum
  return targets;
}

/// Narrows the bracket on c, with one bound after another.
class Bracket {
 public:
  Bracket(const SplitRows& split, Job& job)
      : split_(split), job_(job), witness_(find_witness(split, kWitnessStarts, job)) {}

  NullSpaceConstant narrow() {
    const Index count = split_.attacked.rows();
    if (!split_.white.full_rank()) return finish();
    if (count == 0) {
      offer(0, "exact", std::monostate());
      return finish();
    }
    if (count <= kAlwaysExact && branch(count)) return finish();
    bound_by_moments();
    branch(1);
    if (!decided()) {
      const Witness wider = find_witness(split_, 8 * kWitnessStarts, job_);
      if (wider.ratio > witness_.ratio) witness_ = wider;
    }
    if (!decided() && count <= kExactToDecide) branch(count);
    if (!decided() && count > kBranchesToDecide && result_.upper < 1.15) branch(kBranchesToDecide);
    return finish();
  }

 private:
  [[nodiscard]] bool certified() const { return result_.upper < 1 - kVerdictMargin; }
  [[nodiscard]] bool refuted() const { return witness_.ratio > 1 + kVerdictMargin; }
  [[nodiscard]] bool decided() const { return certified() || refuted(); }

  void offer(double upper, std::string_view bound, decltype(NullSpaceConstant::evidence) evidence) {
    if (!(upper < result_.upper)) return;
    result_.upper = upper;
    result_.bound = bound;
    result_.evidence = std::move(evidence);
  }

  void bound_by_moments() {
    const LewisRows lewis = lewis_rows(split_.clean, job_);
    if (!std::isfinite(lewis.bound)) return;
    const Image targets = image_of(split_.attacked, lewis.moment.white, job_.context);
    const Vector weights = spread_weights(targets.rows, job_.context);
    offer(spread_bound(lewis.moment.white, targets, weights, job_.context) * std::sqrt(lewis.bound),
          lewis.evidence.theta ? "moment" : "lewis", LewisEvidence{lewis.evidence, weights});
  }

  /// The Gamma bound, for each sign pattern of the `count` longest attacked rows. With all of them
  /// it is exact. Returns false if that would cost too much.
  bool branch(Index count) {
    const Tall& q = split_.white.rows;
    const bool exact = count == split_.attacked.rows();
    const Index patterns = sign_patterns(count);
    const double round_cost = static_cast<double>(patterns * (split_.attacked.rows() - count + 1)) *
                              Job::round_cost(q.rows(), q.cols());
    const double rounds = std::min<double>(kGammaRounds, job_.work / round_cost);
    if (exact ? patterns > job_.programs(q.rows(), q.cols()) : rounds < kGammaRounds / 4.0) {
      return false;
    }
    const double close_enough = count == 1 ? 1.005 * witness_.ratio : kUnbounded;
    const PeakGoal goal{.rounds = static_cast<int>(rounds),
                        .close_enough = refuted() ? close_enough : std::min(close_enough, 0.9999),
                        .decisive = refuted() ? 0.0 : 1.0};
    const std::vector<Index> branched = indices_of_largest(row_norms(split_.image.rows), count);
    GammaEvidence evidence{.cases = std::vector<Matrix>(patterns)};
    for (const Index row : branched) evidence.branched.push_back(split_.steps[row]);
    Vector bounds(patterns);
    std::vector<Vector> directions(patterns);
    job_.context.parallel_for(patterns, [&](Index pattern) {
      const Image targets = case_targets(split_.image, branched, pattern);
      Tall gamma;
      if (exact) {
        const LeastPeak solved = least_peak(q, targets.rows.transpose(), job_.context);
        gamma = solved.combination;
        directions[pattern] = solved.direction;
      } else {
        gamma = spread_combinations(q, targets.rows, goal, job_.context);
      }
      bounds[pattern] = combination_bound(split_.white, targets, gamma, job_.context);
      evidence.cases[pattern] = gamma.transpose();
    });
    Index worst = 0;
    const double upper = bounds.maxCoeff(&worst);
    if (exact) witness_.offer(split_, directions[worst], job_.context);
    offer(upper, "gamma", std::move(evidence));
    return true;
  }

  NullSpaceConstant finish() {
    result_.lower = witness_.ratio;
    result_.witness = witness_.direction;
    if (std::isfinite(result_.upper) && result_.upper <= result_.lower * (1 + kVerdictMargin)) {
      result_.bound = "exact";
    }
    if (certified()) result_.verdict = Verdict::kCertified;
    if (refuted()) result_.verdict = Verdict::kRefuted;
    return std::move(result_);
  }

  const SplitRows& split_;
  Job& job_;
  Witness witness_;
  NullSpaceConstant result_;
};

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::array kNames{"certified", "refuted", "undecided", "not applicable"};
  return kNames[static_cast<std::size_t>(verdict)];
}

SplitRows split_rows(const Tall& z, const Mask& attacked, Context& context) {
  require(attacked.size() == z.rows(), "attacked has {} entries, but z has {} rows",
          attacked.size(), z.rows());
  return {z, rows_where(attacked), context};
}

NullSpaceConstant bracket_constant(const SplitRows& split, Job& job) {
  return Bracket(split, job).narrow();
}

NullSpaceConstant null_space_constant(MatrixView z, const Mask& attacked,
                                      const BoundOptions& options) {
  Job job(options);
  return bracket_constant(split_rows(to_tall(z, "z"), attacked, job.context), job);
}

}  // namespace robsid
