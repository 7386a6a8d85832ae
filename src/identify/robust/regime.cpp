#include "identify/robust/regime.hpp"

#include "core/linalg.hpp"
#include "identify/robust/admission.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {

double explained_by_inputs(const StepSet& steps, const Marks& marks, const Marks& among) {
  const Index size = steps.size();
  Matrix inputs = inputs_at(steps, among);
  Matrix marked(inputs.rows(), 1);
  for (Index step = 0, row = 0; step < size; ++step) {
    if (among[step]) marked(row++, 0) = marks[step];
  }
  inputs.rowwise() -= Eigen::RowVectorXd(inputs.colwise().mean());
  marked.array() -= marked.mean();
  Matrix gram = transposed_times(inputs, inputs);
  gram.diagonal().array() += 1e-9 * static_cast<double>(size);
  const double explained = times(whitener(gram), transposed_times(inputs, marked)).squaredNorm();
  return explained / marked.squaredNorm() - ratio(inputs.cols(), marked.rows());
}

Matrix constant_coefficients(const StepSet& steps, const Trial& trial) {
  Matrix sum = Matrix::Zero(1, steps.shape().regressors);
  for (Index step = 0; step < steps.size(); ++step) {
    if (!trial.kept[step]) continue;
    for (Index j = 0; j < sum.cols(); ++j) sum(0, j) += steps.table().at(step, j);
  }
  return times(times_transposed(sum, trial.law.root), trial.law.root);
}

Matrix inputs_at(const StepSet& steps, const Marks& marks) {
  const Setting& setting = steps.setting();
  const auto [size, p, n] = steps.shape();
  Matrix regressors(count(marks), p);
  for (Index step = 0, row = 0; step < size; ++step) {
    if (!marks[step]) continue;
    for (Index j = 0; j < p; ++j) regressors(row, j) = steps.table().at(step, j);
    ++row;
  }
  return times_transposed(regressors,
                          setting.form.unbasis.middleRows(n * setting.lags, setting.inputs));
}

bool is_quiet_regime(const StepSet& steps, const Trial& narrow, const Trial& wide) {
  constexpr double kNoisier = 4;
  const Setting& setting = steps.setting();
  const Vector growth = wide.law.variance.cwiseQuotient(narrow.law.variance);
  Index state = 0;
  if (setting.inputs == 0 || growth.maxCoeff(&state) < kNoisier ||
      2 * (growth.array() > kNoisier).count() > growth.size() ||
      is_exact(setting, narrow.law, state)) {
    return false;
  }
  Marks added = wide.kept;
  for (Index step = 0; step < steps.size(); ++step) added[step] &= !narrow.kept[step];
  if (too_few(steps, added) || explained_by_inputs(steps, added, wide.kept) < 0.2) return false;
  // A lasting push or a biased sensor leaves the noise as it was, around another model.
  const Trial own = try_steps(steps, added, wide.law.coef);
  for (Index step = 0; step < steps.size(); ++step) added[step] &= !own.fails(step);
  return learn(steps, added, own.law.coef).variance[state] > kNoisier * narrow.law.variance[state];
}

}  // namespace robsid::robust
