#include "identify/choice/uncertainty.hpp"

#include <algorithm>

#include "identify/subspace/arx.hpp"
#include "identify/subspace/linearise.hpp"
#include "identify/subspace/modal_run.hpp"

namespace robsid::choice {

using subspace::ModalForm;
using subspace::Records;

namespace {

/// `form` in deviations from an equilibrium.
ModalForm at_rest(ModalForm form) {
  form.starts.resize(0, 0);
  if (form.wiring.offset) {
    form.G.col(0).setZero();
    form.H.col(0).setZero();
  }
  return form;
}

}  // namespace

Records staircase(const ModalForm& form, const Records& records) {
  const Index inputs = records.inputs.rows();
  const Index outputs = form.C.rows();
  const Index rows = std::max(records.rows() / 2, Index{1});
  Records steps{Matrix::Zero(outputs, rows),
                Matrix::Ones(outputs, rows),
                Matrix::Zero(inputs, rows),
                records.floor,
                {{0, rows}}};
  for (Index input = 0; input < inputs; ++input) {
    if (records.inputs.row(input).isZero(0)) continue;
    steps.inputs.row(input).tail(rows * (inputs - input) / (inputs + 1)).setOnes();
  }
  steps.inputs /= std::max(1.0, residuals(at_rest(form), steps).cwiseAbs().maxCoeff());
  return steps;
}

double step_uncertainty(const ModalForm& form, const Records& records, const Vector& variance) {
  const auto hessian = [&](const ModalForm& at, const Records& on) {
    // However large the errors are, all rows count alike.
    return linearise(at, on, {variance, variance, 1e100}, subspace::Free::kAll).equations.hessian;
  };
  const Records steps = staircase(form, records);
  const Matrix ratio =
      subspace::solve_normal(hessian(form, records), hessian(at_rest(form), steps));
  const double mean = ratio.trace() / steps.seen.sum();
  return mean >= 0 ? mean : 1;
}

}  // namespace robsid::choice
