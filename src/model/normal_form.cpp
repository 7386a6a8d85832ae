#include "model/normal_form.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/linalg.hpp"

namespace robsid {
namespace {

Matrix factor_of(const Matrix& matrix) {
  return ridged_cholesky(matrix).value_or(Matrix::Constant(matrix.rows(), matrix.rows(), NAN));
}

/// An output that is said to be exact still has rounding errors.
Matrix noise_root(const Model& model) {
  const Index outputs = model.C.rows();
  Matrix covariance = model.noise_covariance;
  if (covariance.size() == 0) covariance.setZero(outputs, outputs);
  for (Index output = 0; output < outputs; ++output) {
    const double size = model.C.row(output).squaredNorm();
    if (!(covariance(output, output) > 0)) covariance(output, output) = size > 0 ? 1e-16 * size : 1;
  }
  return factor_of(covariance);
}

Matrix with_offset(const Matrix& gains, const Vector& offset, Index rows, Index inputs) {
  Matrix joined = Matrix::Zero(rows, inputs + 1);
  if (gains.size() > 0) joined.leftCols(inputs) = gains;
  if (offset.size() > 0) joined.rightCols(1) = offset;
  return joined;
}

/// The stabilising solution of P = F P (I + G P)^-1 F', by the doubling algorithm. A trace of
/// process noise leads it away from the solution 0.
Matrix stabilising_covariance(const Matrix& closed, Matrix seen) {
  constexpr int kDoublings = 40;
  const Matrix identity = Matrix::Identity(closed.rows(), closed.rows());
  Matrix power = closed.transpose();
  Matrix covariance = 1e-10 * identity;
  for (int round = 0; round < kDoublings && power.squaredNorm() > 1e-30; ++round) {
    const Matrix damping = inverse(identity + times(seen, covariance));
    const Matrix damped = times(power, damping);
    seen += times_transposed(times(damped, seen), power);
    covariance += transposed_times(power, times(covariance, times(damping, power)));
    power = times(damped, power);
  }
  return covariance;
}

void stabilise_gain(NormalForm& form) {
  const Matrix closed = form.A - times(form.K, form.C);
  const auto grows = [](std::complex<double> pole) { return std::abs(pole) > 1 + 1e-6; };
  if (!closed.allFinite() || std::ranges::none_of(eigenvalues(closed), grows)) return;
  const Matrix white = times(invert_lower(form.root), form.C);
  const Matrix cross =
      times_transposed(stabilising_covariance(closed, transposed_times(white, white)), form.C);
  // No gain helps a growing mode that the outputs do not show.
  if (!cross.allFinite()) return;
  form.root = factor_of(times_transposed(form.root, form.root) + times(form.C, cross));
  form.K += cholesky_solve(form.root, times(closed, cross));
}

}  // namespace

Matrix mean_gramian(Matrix a, const Matrix& c, Index rows) {
  Matrix mean = transposed_times(c, c);
  for (Index covered = 1; covered < rows; covered *= 2) {
    mean = (mean + transposed_times(a, times(mean, a))) / 2;
    a = times(a, a);
  }
  return mean;
}

NormalForm::NormalForm(const Model& model)
    : horizon(std::bit_ceil(std::max<std::size_t>(16, 2 * model.A.rows()))),
      root(noise_root(model)) {
  const Index order = model.A.rows();
  const Index inputs = std::ssize(model.inputs);
  Matrix gramian = mean_gramian(model.A, times(invert_lower(root), model.C), horizon);
  // The ridge bounds the condition of the change of basis where modes all but cancel.
  for (double& entry : gramian.diagonal()) entry = entry > 0 ? entry * (1 + 1e-10) : 1;
  const Matrix lower = factor_of(gramian);
  const Matrix to_model = invert_lower(lower).transpose();
  from_model = lower.transpose();
  A = times(from_model, times(model.A, to_model));
  B = times(from_model, with_offset(model.B, model.offset, order, inputs));
  C = times(model.C, to_model);
  D = with_offset(model.D, model.output_offset, outputs(), inputs);
  K = model.K.size() > 0 ? times(from_model, model.K) : Matrix::Zero(order, outputs());
  stabilise_gain(*this);
  noise = root.rowwise().norm();
}

Matrix NormalForm::system() const {
  Matrix joined(outputs() + order(), order() + B.cols());
  joined << C, D, A, B;
  return joined;
}

Vector NormalForm::resting_state(const double* readings, const Vector& drive) const {
  Matrix rules = Matrix::Zero(order() + outputs(), order());
  Matrix wanted = Matrix::Zero(rules.rows(), 1);
  rules.topRows(order()) = Matrix::Identity(order(), order()) - A;
  wanted.topRows(order()) = B.lazyProduct(drive);
  for (Index output = 0; output < outputs(); ++output) {
    if (!std::isfinite(readings[output])) continue;
    // Far more weight than on rest, so that a first reading is predicted as it is.
    const double weight = 1e3 / noise[output];
    rules.row(order() + output) = weight * C.row(output);
    wanted(order() + output, 0) = weight * (readings[output] - D.row(output).dot(drive));
  }
  Matrix normal = transposed_times(rules, rules);
  normal.diagonal().array() += 1e-12;
  return cholesky_solve(factor_of(normal), transposed_times(wanted, rules)).transpose();
}

}  // namespace robsid
