#include "identify/robust/lag_choice.hpp"

#include <array>
#include <cmath>

#include "core/require.hpp"
#include "identify/constraints.hpp"
#include "identify/robust/healthy_sample.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/structure.hpp"

namespace robsid::robust {
namespace {

constexpr std::array<Index, 11> kCandidateLags{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20};

Structure with_lags(const Dataset& dataset, FitOptions options, Index lags) {
  options.lags = lags;
  return checked_structure(dataset, options);
}

/// The most lags that leave ten steps per coefficient, and most of the steps.
Index most_lags(const Dataset& dataset, const FitOptions& options) {
  constexpr Index kMostRegressors = 500;
  const Index all = usable_steps(dataset, with_lags(dataset, options, 1)).count;
  Index most = 1;
  for (const Index lags : kCandidateLags) {
    const Index regressors = std::ssize(dataset.states) * lags +
                             std::ssize(dataset.inputs) * options.input_lags.value_or(lags) + 1;
    if (regressors > kMostRegressors) break;
    const Index steps = usable_steps(dataset, with_lags(dataset, options, lags)).count;
    if (steps < std::max(10 * regressors, all / 2)) break;
    most = lags;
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

Structure choose_lags(const Dataset& dataset, const FitOptions& options, Context& context) {
  // Dead time can hide the gain from several candidates in a row.
  constexpr int kPatience = 5;
  const Constraints& constraints = options.constraints;
  require(constraints.A.size() + constraints.B.size() == 0,
          "known entries of A or B fix the lags, so those cannot be chosen too");
  require_usable(constraints, options.method, dataset, with_lags(dataset, options, 1));
  const Index most = most_lags(dataset, options);
  if (most == 1) return with_lags(dataset, options, 1);
  const UsableSteps steps = usable_steps(dataset, with_lags(dataset, options, most));
  std::optional<Candidate> best;
  std::vector<Range> sample;
  int misses = 0;
  for (const Index lags : kCandidateLags) {
    if (lags > most || misses == kPatience) break;
    context.report("choosing lags", ratio(lags - 1, most));
    Problem problem(dataset, with_lags(dataset, options, lags), steps.rows, {}, context);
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
  return with_lags(dataset, options, best->lags);
}

}  // namespace robsid::robust
