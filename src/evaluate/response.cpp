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
  const Matrix drive = sum_of_lags(model.B, model.structure.input_lags);
  if (!stable || drive.size() == 0) return drive * NAN;
  const Index n = model.A.rows();
  return eliminate(Matrix::Identity(n, n) - sum_of_lags(model.A, model.structure.lags), drive);
}

}  // namespace robsid
