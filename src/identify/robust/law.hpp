#pragma once

#include "identify/robust/residual_sums.hpp"
#include "identify/robust/step_set.hpp"

namespace robsid::robust {

/// The chance that a step with Gaussian noise exceeds Law::limit.
inline constexpr double kLimitChance = 1e-3;

/// Least squares on some steps, with the noise that it leaves. All is in standard form.
struct Law {
  Matrix coef;
  Matrix root{};      ///< A step's leverage is |root q|^2. Lower triangular.
  Matrix whiten{};    ///< A step's size is |whiten r|^2. Lower triangular.
  Vector squares{};   ///< What is left of each state over the kept steps.
  Vector variance{};  ///< At least the setting's floor.
  double ridge = 0;   ///< What was added to the diagonal of the sum of q q'.
  double limit = 0;   ///< Hotelling's bound on a step's distance.
};

/// Whether a state's residuals are mere rounding errors.
inline bool is_exact(const Setting& setting, const Law& law, Index state) {
  return law.variance[state] <= 100 * setting.rounding[state];
}

/// The weights of a block's steps, whose regressors have these `squares`. A kept step's is 1 unless
/// they are so large that a Gram matrix would lose the other steps beside them.
void weigh_kept(const Block& block, const Marks& kept, const double* squares, double* weights);

/// Least squares on the `kept` steps, as a correction to `coef`. It keeps the known entries, and
/// leaves alone the directions that these steps do not excite.
Law learn(const StepSet& steps, const Marks& kept, const Matrix& coef);
/// Its two halves, for steps that are in several sets.
ResidualSums kept_sums(const StepSet& steps, const Marks& kept, const Matrix& coef);
Law learn(const Setting& setting, const Matrix& coef,
          const std::function<ResidualSums(const Matrix& coef)>& sums_at);

/// The same for any weights on a stretch of the steps, but the coefficients alone.
Matrix correct(const StepSet& steps, Range stretch, const Weigh& weigh, const Matrix& coef);

/// The residuals of a set in memory, a row per state. Only the blocks that hold `stretch` are
/// filled in, and the rows run on to the end of the last block.
Matrix residuals(const StepSet& steps, const Matrix& coef, Range stretch);

/// Each state's noise variance per step, as it adds up over many kept steps of a set in memory. It
/// is the law's variance for white noise, more for a lasting misfit, and less where errors cancel.
Vector lasting_variance(const StepSet& steps, const Law& law, const Marks& kept);

/// The first lag's matrix A1: what a change of state adds to the next prediction.
Matrix transition(const StepSet& steps, const Matrix& coef);

}  // namespace robsid::robust
