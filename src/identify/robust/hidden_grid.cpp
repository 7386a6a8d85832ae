#include "identify/robust/hidden_grid.hpp"

#include <cmath>

#include "core/linalg.hpp"
#include "identify/robust/quantile.hpp"
#include "identify/robust/regime.hpp"

namespace robsid::robust {
namespace {

/// The size that most jumps of a state have, with the steps at which they go up or either way.
struct Jumps {
  Jumps(const StepSet& steps, const double* residual, double noise)
      : any(steps.size()), up(steps.size()) {
    // With lags, a jump also throws off the steps that follow it.
    std::vector<double> sizes;
    for (Index step = 0, calm = 0; step < steps.size(); ++step) {
      const bool jumped = std::abs(residual[step]) > 5 * noise;
      any[step] = jumped && calm >= steps.setting().lags - 1;
      if (any[step]) sizes.push_back(std::abs(residual[step]));
      calm = jumped ? 0 : calm + 1;
    }
    size = quantile(sizes, 0.5);
    for (Index step = 0; step < steps.size(); ++step) {
      any[step] &= std::abs(std::abs(residual[step]) - size) < 0.1 * size;
      up[step] = any[step] && residual[step] > 0;
    }
    if (2 * count(any) <= std::ssize(sizes)) size = 0;
  }

  [[nodiscard]] bool are_many_both_ways() const {
    const Index all = count(any);
    return all >= std::max<Index>(10, std::ssize(any) / 50) &&
           10 * std::min(count(up), all - count(up)) > all;
  }

  /// A few bursts could do so by chance.
  [[nodiscard]] bool follow_inputs(const StepSet& steps) const {
    const Index all = count(any);
    return steps.setting().inputs > 0 && 4 * std::ssize(stretches_of(any)) > all &&
           explained_by_inputs(steps, up, any) > std::max(0.2, ratio(16, all));
  }

  double size = 0;
  Marks any;
  Marks up;
};

}  // namespace

Vector hidden_quanta(const StepSet& steps, const Trial& trial) {
  const Setting& setting = steps.setting();
  const auto [size, p, n] = steps.shape();
  Vector quanta = Vector::Zero(n);
  if (count(trial.kept) > size - size / 20) return quanta;
  const Matrix coef = times(trial.law.coef, *setting.form.frame.basis);
  const Index inputs = setting.inputs * setting.input_taps;
  Matrix residual;
  for (Index state = 0; state < n; ++state) {
    double carried = 0;
    for (Index lag = 0; lag < setting.lags; ++lag) carried += coef(state, lag * n + state);
    if (std::abs(carried - 1) > 0.025) continue;
    if (residual.size() == 0) residual = residuals(steps, trial.law.coef, {0, size});
    const double noise = std::sqrt(trial.law.variance[state]);
    const Jumps jumps(steps, &residual(state, 0), noise);
    if (!jumps.are_many_both_ways()) continue;
    const double driven = inputs == 0
                              ? 0
                              : times(coef.row(state).segment(n * setting.lags, inputs),
                                      setting.form.unbasis.middleRows(n * setting.lags, inputs))
                                    .norm();
    const bool only_jumps =
        std::abs(carried - 1) < 3e-4 && std::max(noise, driven) < jumps.size / 100;
    if (only_jumps || (driven < jumps.size / 4 && jumps.follow_inputs(steps)))
      quanta[state] = jumps.size;
  }
  return quanta;
}

}  // namespace robsid::robust
