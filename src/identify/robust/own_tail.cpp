#include "identify/robust/own_tail.hpp"

#include <array>
#include <cmath>

#include "core/linalg.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

constexpr double kMildGrowth = 5;  // of the noise variance
constexpr double kCoherent = 2;
constexpr double kMostExplained = 0.75;

void mark(Marks& marks, Index begin, Index end) {
  std::fill(marks.begin() + std::max<Index>(begin, 0),
            marks.begin() + std::min(end, std::ssize(marks)), 1);
}

/// The steps that use a bad reading: a jump whose undoing explains the next step.
Marks bad_readings(const StepSet& steps, const Trial& trial, const Matrix& residual) {
  const Matrix next = transition(steps, trial.law.coef);
  Marks marks(steps.size());
  Vector undone;
  for (Index step = 0; step + 1 < steps.size(); ++step) {
    if (!trial.fails(step) || !steps.linked[step + 1] || trial.size[step + 1] <= trial.law.limit)
      continue;
    undone = residual.col(step + 1) + next.lazyProduct(residual.col(step));
    const double left = trial.law.whiten.lazyProduct(undone).squaredNorm();
    if (trial.size[step + 1] > 4 * left + trial.law.limit)
      mark(marks, step, step + 1 + steps.setting().lags);
  }
  return marks;
}

/// Adds the steps in or near an episode, or a stretch in which most steps fail.
Marks with_lasting_faults(Marks marks, const StepSet& steps, const Trial& trial,
                          const std::vector<float>& level) {
  const std::vector<float> crowding = levels(steps, trial, Marks(steps.size(), 1));
  for (Index step = 0; step < steps.size(); ++step) {
    if (crowding[step] > 1 || level[step] > 1)
      mark(marks, step - kWindow / 2, step + kWindow / 2 + 1);
  }
  return marks;
}

/// How far the steps that `wide` adds pull the slopes, over how far they would by chance.
double coherence(const StepSet& steps, const Trial& trial, const Marks& wide, const Law& law,
                 const Matrix& residual) {
  const StepTable& table = steps.table();
  const auto [size, p, n] = steps.shape();
  const Index added = count(wide) - count(trial.kept);
  Matrix regressors(added, p);
  Matrix errors(added, n);
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(p);
  for (Index step = 0, row = 0; step < size; ++step) {
    if (!wide[step]) continue;
    for (Index j = 0; j < p; ++j) sum[j] += table.at(step, j);
    if (trial.kept[step]) continue;
    for (Index j = 0; j < p; ++j) regressors(row, j) = table.at(step, j);
    errors.row(row++) = residual.col(step);
  }
  // A one-sided attack pulls the offset, and that is no sign of the plant.
  regressors.rowwise() -= sum / static_cast<double>(count(wide));
  regressors = times_transposed(regressors, law.root);
  errors = times_transposed(errors, law.whiten);
  const double by_chance = regressors.rowwise().squaredNorm().dot(errors.rowwise().squaredNorm());
  return transposed_times(errors, regressors).squaredNorm() / by_chance;
}

/// The share of the added steps' squares that the `explained` ones have.
double explained_share(const Trial& trial, const Marks& wide, const Marks& explained) {
  std::array<double, 2> squares{};
  for (std::size_t step = 0; step < wide.size(); ++step) {
    if (wide[step] && !trial.kept[step]) squares[explained[step]] += trial.distance[step];
  }
  return squares[1] / (squares[0] + squares[1]);
}

/// What the steps within a reach do to the noise. Growth is a geometric mean over the states.
struct Widening {
  Marks kept;
  Law law;
  double growth = 1;
  double worst_growth = 1;  ///< Of any one state, which that mean hides among the others.
  /// Whether a state's added jumps cancel over time, and were all of its noise that did not last.
  /// For that state, only the lasting part counts as growth.
  bool stairs = false;
  bool cancels =
      false;  ///< Whether they at least double some state's noise, and cancel wherever so.

  [[nodiscard]] bool is_mild() const {
    return growth <= kMildGrowth && worst_growth <= kMildGrowth * kMildGrowth;
  }
};

Widening widen(const StepSet& steps, const Trial& trial, Marks kept) {
  Widening wide{.kept = std::move(kept), .law = {}};
  wide.law = learn(steps, wide.kept, trial.law.coef);
  const Vector before = lasting_variance(steps, trial.law, trial.kept);
  const Vector after = lasting_variance(steps, wide.law, wide.kept);
  Index doubled = 0;
  Index cancelled = 0;
  for (Index state = 0; state < before.size(); ++state) {
    const double plain = wide.law.variance[state] / trial.law.variance[state];
    const bool cancels = !is_exact(steps.setting(), trial.law, state) &&
                         after[state] < 0.7 * wide.law.variance[state];
    const bool stairs = cancels && before[state] > 2 * trial.law.variance[state];
    const double growth = stairs ? after[state] / before[state] : plain;
    wide.growth *= std::pow(growth, ratio(1, before.size()));
    wide.worst_growth = std::max(wide.worst_growth, growth);
    wide.stairs = wide.stairs || stairs;
    doubled += plain >= 2 ? 1 : 0;
    cancelled += plain >= 2 && cancels ? 1 : 0;
  }
  wide.cancels = doubled > 0 && cancelled == doubled;
  return wide;
}

}  // namespace

std::optional<Reach> own_tail(const StepSet& steps, const Trial& trial,
                              const std::vector<float>& level) {
  const Matrix residual = residuals(steps, trial.law.coef, {0, steps.size()});
  const Marks misread = bad_readings(steps, trial, residual);
  const auto is_coherent = [&](const Widening& wide) {
    return wide.stairs || coherence(steps, trial, wide.kept, wide.law, residual) > kCoherent;
  };
  // A model of few steps is soon outside the range that it knows, and fails for stretches on end.
  const bool few = count(trial.kept) < 12 * steps.shape().regressors;
  std::optional<Reach> found;
  Index most = count(trial.kept);
  for (const Reach& gap : gaps_in_tail(steps, trial)) {
    const Widening wide = widen(steps, trial, with_tail(steps, trial, level, gap));
    if (!wide.is_mild()) break;
    if (count(wide.kept) <= most || !is_coherent(wide)) continue;
    // What has another cause may be neither most of the gain nor as large as the noise.
    const double explained =
        explained_share(trial, wide.kept, with_lasting_faults(misread, steps, trial, level));
    if (few || (explained < kMostExplained && explained * (wide.growth - 1) < 1)) {
      found = gap;
      most = count(wide.kept);
    }
  }
  if (const std::optional<Reach> near = short_of_pushes(steps, trial, residual)) {
    const Widening wide = widen(steps, trial, with_tail(steps, trial, level, *near));
    if (count(wide.kept) > most &&
        ((wide.is_mild() && is_coherent(wide)) ||
         (wide.cancels && wide.growth <= kMildGrowth * kMildGrowth)) &&
        explained_share(trial, wide.kept, misread) < kMostExplained) {
      found = near;
    }
  }
  return found;
}

}  // namespace robsid::robust
