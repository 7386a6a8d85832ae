#include "identify/robust/lag_choice.hpp"

#include <array>
#include <cmath>

#include "core/require.hpp"
#include "identify/constraints.hpp"
#include "identify/memory_room.hpp"
#include "identify/robust/healthy_sample.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/structure.hpp"

namespace robsid::robust {
namespace {

constexpr std::array<Index, 11> kCandidateLags{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, kMostChosenLags};

Structure with_lags(const Dataset& dataset, FitOptions options, Index lags) {
  options.lags = lags;
  return checked_structure(dataset, options);
}

/// The most lags that leave ten steps per coefficient, and most of the steps.
Index most_lags(SegmentedLog& log, const FitOptions& options) {
  constexpr Index kMostRegressors = 500;
  const Dataset& dataset = log.head();
  const auto regressors = [&](Index lags) {
    return std::ssize(dataset.states) * lags +
           std::ssize(dataset.inputs) * options.input_lags.value_or(lags) + 1;
  };
  std::vector<Structure> structures;
  for (const Index lags : kCandidateLags) {
    if (regressors(lags) <= kMostRegressors)
      structures.push_back(with_lags(dataset, options, lags));
  }
  const std::vector<Index> steps = count_steps(log, structures);
  Index most = 1;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (steps[k] < std::max(10 * regressors(kCandidateLags[k]), steps[0] / 2)) break;
    most = kCandidateLags[k];
  }
  return most;
}

/// How one number of lags does on the sample that all share.
struct Candidate {
  Index lags = 1;
  Marks kept;
  Matrix squares{};  ///< Of each state's held-out residual at each step, above rounding.
};

Candidate try_lags(Problem& problem) {
  const auto [sample, best, stuck, lasting] = search_around_holds(problem);
  Candidate candidate{problem.structure.lags, best.kept,
                      Matrix(sample.shape().targets, sample.size())};
  for (const Range& fold : folds(best.kept, 4)) {
    const Law rest = learn(sample, outside(best.kept, fold), best.law.coef);
    candidate.squares.middleCols(fold.begin, fold.size()) =
        residuals(sample, rest.coef, fold).middleCols(fold.begin, fold.size()).cwiseAbs2();
  }
  candidate.squares.colwise() += 1e4 * problem.setting.rounding;
  return candidate;
}

/// Compares on the steps that both keep. As good a prediction of clearly more steps is better too.
bool is_better(const Candidate& longer, const Candidate& best) {
  constexpr double kMargin = 0.02;
  Vector before = Vector::Zero(best.squares.rows());
  Vector after = before;
  for (Index step = 0; step < std::ssize(best.kept); ++step) {
    if (!longer.kept[step] || !best.kept[step]) continue;
    before += best.squares.col(step);
    after += longer.squares.col(step);
  }
  const double change = (after.array() / before.array()).log().mean();
  const double gained = ratio(count(longer.kept) - count(best.kept), std::ssize(best.kept));
  return change < (gained > kMargin ? kMargin : -kMargin);
}

}  // namespace

Structure choose_lags(SegmentedLog& log, const FitOptions& options) {
  const Dataset& dataset = log.head();
  // Dead time can hide the gain from several candidates in a row.
  constexpr int kPatience = 5;
  const Constraints& constraints = options.constraints;
  require(constraints.A.size() + constraints.B.size() == 0,
          "known entries of A or B fix the lags, so those cannot be chosen too");
  require_usable(constraints, options.method, dataset, with_lags(dataset, options, 1));
  const Index most = most_lags(log, options);
  if (most == 1) return with_lags(dataset, options, 1);
  const Structure longest = with_lags(dataset, options, most);
  const Survey found = survey(log);
  std::optional<Candidate> best;
  std::vector<Range> sample;
  int misses = 0;
  for (const Index lags : kCandidateLags) {
    if (lags > most || misses == kPatience) break;
    log.context().report("choosing lags", ratio(lags - 1, most));
    SegmentSource steps(log, with_lags(dataset, options, lags), longest);
    require_room(dataset, steps.shape());
    Problem problem(std::move(steps), found, {});
    problem.trust(constraints.trusted);
    if (sample.empty()) sample = problem.sample;
    problem.sample = sample;
    Candidate candidate = try_lags(problem);
    if (!best || is_better(candidate, *best)) {
      best = std::move(candidate);
      misses = 0;
    } else {
      ++misses;
    }
  }
  lift_limits(log);
  return with_lags(dataset, options, best->lags);
}

}  // namespace robsid::robust
