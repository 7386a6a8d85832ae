#include <cmath>
#include <limits>

#include "core/linalg.hpp"
#include "robsid/state_space.hpp"

namespace robsid {
namespace {

/// A pole that is this near the unit circle is on it, but for rounding.
bool decays(std::complex<double> pole) { return std::abs(pole) < 1 - 1e-12; }

Matrix sum_of_lags(const Matrix& blocks, Index lags) {
  const Index width = blocks.cols() / lags;
  Matrix sum = Matrix::Zero(blocks.rows(), width);
  for (Index lag = 0; lag < lags; ++lag) sum += blocks.middleCols(lag * width, width);
  return sum;
}

}  // namespace

Vector time_constants(const Model& model) {
  const std::vector<std::complex<double>> all = poles(model);
  Vector times(all.size());
  for (Index k = 0; k < times.size(); ++k) {
    times[k] = decays(all[k]) ? -model.clock.sample_time.value_or(1) / std::log(std::abs(all[k]))
                              : std::numeric_limits<double>::infinity();
  }
  return times;
}

Matrix steady_state_gains(const Model& model) {
  const bool stable = decays(poles(model).front());
  if (!stable || model.inputs.empty()) {
    return Matrix::Constant(std::ssize(model.states), std::ssize(model.inputs), NAN);
  }
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  const Index n = model.A.rows();
  Matrix drive = sum_of_lags(model.B, model.structure.input_lags);
  if (has_lags && model.structure.direct) drive += model.D;
  Matrix settled =
      eliminate(Matrix::Identity(n, n) - sum_of_lags(model.A, model.structure.lags), drive);
  if (has_lags) return settled;
  return model.structure.direct ? times(model.C, settled) + model.D : times(model.C, settled);
}

}  // namespace robsid
