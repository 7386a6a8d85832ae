#include "identify/subspace/principal_outputs.hpp"

#include "core/linalg.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/tuning.hpp"
#include "kernels/quick_product.hpp"

namespace robsid::subspace {

PrincipalOutputs::PrincipalOutputs(const Records& records) : all_(records) {
  if (records.outputs.rows() <= tuning::kMostOutputs) return;
  const SymmetricEigen spread = symmetric_eigen(times_transposed(records.outputs, records.outputs));
  axes_ = spread.vectors.rightCols(tuning::kMostOutputs).transpose();
  narrow_ = narrowed(records);
}

Records PrincipalOutputs::along(const Matrix& axes, Records records) {
  if (axes.size() == 0) return records;
  const Eigen::RowVectorXd mostly = (records.seen.colwise().mean().array() > 0.5).cast<double>();
  records.outputs = times(axes, records.outputs);
  records.seen = mostly.replicate(axes.rows(), 1);
  records.floor = times(axes.cwiseAbs2(), records.floor);
  return records;
}

Vector PrincipalOutputs::narrowed_variance(const Vector& variance) const {
  return axes_.size() == 0 ? variance : Vector(times(axes_.cwiseAbs2(), variance));
}

Matrix PrincipalOutputs::widened_gain(const Matrix& gain) const {
  return axes_.size() == 0 ? gain : times(gain, axes_);
}

ModalForm PrincipalOutputs::widened(ModalForm form, const Records& rows) const {
  if (axes_.size() == 0) return form;
  const Index outputs = axes_.cols();
  if (form.wiring.one_step) {
    const Matrix gain = widened_gain(form.kalman_gain());
    form.G.conservativeResize(form.order(), form.wiring.channels(outputs));
    form.G.rightCols(outputs) = gain;
  }
  form.C.setZero(outputs, form.order());
  form.H.setZero(outputs, form.H.cols());
  const Matrix used = states_and_channels(form, rows).topRows(form.order() + form.H.cols());
  const Matrix weighted = (used * rows.seen.colwise().mean().asDiagonal()).transpose();
  const Matrix coef =
      solve_normal(quick_times(used, weighted), quick_times(rows.outputs, weighted));
  form.H = coef.rightCols(form.H.cols());
  form.C = coef.leftCols(form.order());
  return form;
}

}  // namespace robsid::subspace
