#include "identify/robust/short_log.hpp"

#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "identify/robust/admission.hpp"
#include "identify/robust/healthy_sample.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/regime.hpp"

namespace robsid::robust {
namespace {

bool has_few_per_coefficient(const StepSet& steps) {
  return steps.size() < 15 * steps.shape().regressors;
}

/// Whether most `dropped` steps have inputs well beyond those of the kept ones. No attack on the
/// plant or its sensors brings that about, unless a controller answers it.
bool inputs_left_range(const StepSet& steps, const Marks& kept, const Marks& dropped) {
  if (steps.setting().inputs == 0) return false;
  Matrix seen = inputs_at(steps, kept);
  Matrix others = inputs_at(steps, dropped);
  const Eigen::RowVectorXd centre = seen.colwise().mean();
  seen.rowwise() -= centre;
  others.rowwise() -= centre;
  Matrix gram = transposed_times(seen, seen);
  gram.diagonal().array() += 1e-6 * static_cast<double>(steps.size());
  const Matrix whiten = whitener(gram);
  const auto reach = [&](const Matrix& inputs, double share) {
    const Vector squares = times_transposed(inputs, whiten).rowwise().squaredNorm();
    std::vector<double> values(squares.begin(), squares.end());
    return quantile(values, share);
  };
  return reach(others, 0.5) > 1.5 * reach(seen, 0.9) + 1e-6;
}

/// Whether some state's kept residuals follow those of the last three steps beyond chance.
bool is_coloured(const StepSet& steps, const Trial& trial) {
  const Index size = steps.size();
  Matrix residual = residuals(steps, trial.law.coef, {0, size}).leftCols(size);
  for (Index step = 0; step < size; ++step) {
    if (!trial.kept[step]) residual.col(step).setZero();
  }
  const Vector by_chance = trial.law.variance * std::sqrt(static_cast<double>(count(trial.kept)));
  for (Index lag = 1; lag <= std::min<Index>(3, size - 1); ++lag) {
    const Vector products =
        residual.leftCols(size - lag).cwiseProduct(residual.rightCols(size - lag)).rowwise().sum();
    if ((products.array().abs() > 3.3 * by_chance.array()).any()) return true;
  }
  return false;
}

/// Whether a model of each half of the kept steps misses the other by more than it expects to.
bool halves_disagree(const StepSet& steps, const Trial& trial) {
  double misses = 0;
  for (const Range& half : folds(trial.kept, 2)) {
    Marks rest = outside(trial.kept, half);
    if (count(rest) < steps.shape().regressors + 10) return false;
    const Trial other = try_steps(steps, std::move(rest), trial.law.coef);
    const Matrix residual = residuals(steps, other.law.coef, half);
    for (Index step = half.begin; step < half.end; ++step) {
      if (!trial.kept[step]) continue;
      misses += residual.col(step).cwiseAbs2().cwiseQuotient(other.law.variance).mean() /
                (1 + other.leverage[step]);
    }
  }
  constexpr double kByChance = 60;
  return misses > static_cast<double>(count(trial.kept)) + kByChance;
}

std::optional<Trial> spared_among(const StepSet& steps, const Trial& trial, Marks wide) {
  Marks dropped = wide;
  for (Index step = 0; step < steps.size(); ++step) dropped[step] &= !trial.kept[step];
  const Index added = count(dropped);
  if (added == 0) return {};
  Law law = learn(steps, wide, trial.law.coef);
  const Eigen::ArrayXd growths = law.variance.cwiseQuotient(trial.law.variance);
  const double growth = std::exp(growths.log().mean());
  const double mean_run = ratio(added, std::ssize(stretches_of(dropped)));
  // Pushes of ten standard deviations at a tenth of the steps raise the noise elevenfold.
  const bool mild = growth < (mean_run >= 3 ? 5 : 2.5) && growths.maxCoeff() < 15;
  const bool spared = (growths.maxCoeff() < 1.5 && has_few_per_coefficient(steps)) ||
                      (growth < 12 && added >= 4 && mean_run >= 1.5 &&
                       inputs_left_range(steps, trial.kept, dropped)) ||
                      (mild && (is_coloured(steps, trial) || halves_disagree(steps, trial)));
  if (!spared) return {};
  return judge(steps, std::move(law), std::move(wide));
}

/// `open` without the dropped steps that no tail explains, nor those that use their rows. Empty
/// unless there are some, and few: the small ones of many attacks are no tail either.
std::optional<Marks> without_gross_steps(const StepSet& steps, const Trial& trial, Marks open) {
  const auto gross = static_cast<float>(300 * steps.shape().targets);
  Index jumps = 0;
  for (Index step = 0, tainted = 0; step < steps.size(); ++step) {
    if (open[step] && !trial.kept[step] && trial.distance[step] > gross) {
      jumps += step >= tainted ? 1 : 0;
      tainted = step + 1 + steps.setting().lags;
    }
    if (step < tainted) open[step] = trial.kept[step];
  }
  if (jumps == 0 || jumps > 1 + steps.size() / 100) return {};
  return open;
}

}  // namespace

std::optional<Trial> spared_in_short_log(const StepSet& steps, const Trial& trial) {
  constexpr Index kShort = 500;
  if (steps.size() > kShort && !has_few_per_coefficient(steps)) return {};
  if (steps.setting().known.all() || count(marks_of(steps, Prior::kTrusted)) > 0) return {};
  Marks open = marks_of(steps, Prior::kOpen);
  // The steps that lead into a clipped stretch, without that stretch, show an unstable plant.
  if (10 * count(open) < 9 * steps.size()) return {};
  if (std::optional<Trial> all = spared_among(steps, trial, open)) return all;
  std::optional<Marks> most = without_gross_steps(steps, trial, std::move(open));
  return most ? spared_among(steps, trial, std::move(*most)) : std::nullopt;
}

}  // namespace robsid::robust
