#include "core/linalg.hpp"
#include "core/require.hpp"
#include "robsid/predict.hpp"

namespace robsid {
namespace {

/// The s with c s = reading that minimises the sum of |x[k+1] - x[k]|^2 over the first steps of
/// s[k+1] = a s[k] + forcing, x = c s. Each term is |c a^k ((a - I) s + forcing)|^2.
Vector calmest_state(const Matrix& a, const Vector& forcing, const Matrix& c,
                     const Vector& reading) {
  // It picks a small state where the outputs cannot tell, and the nearest where none reads so.
  constexpr double kRidge = 1e-12;
  const Index order = a.rows();
  const Index outputs = c.rows();
  Matrix gramian = Matrix::Zero(order, order);
  Matrix seen = c;
  for (Index step = 0; step < order; ++step, seen = times(seen, a)) {
    gramian += transposed_times(seen, seen);
  }
  const Matrix move = a - Matrix::Identity(order, order);
  const Matrix weighted = transposed_times(move, gramian);
  Matrix kkt(order + outputs, order + outputs);
  kkt << times(weighted, move), c.transpose(), c, -kRidge * Matrix::Identity(outputs, outputs);
  for (Index state = 0; state < order; ++state) {
    kkt(state, state) += gramian(state, state) > 0 ? kRidge * gramian(state, state) : 1;
  }
  Matrix right(order + outputs, 1);
  right << -times(weighted, forcing), reading;
  return eliminate(kkt, right).topRows(order);
}

}  // namespace

Vector state_reading(const Model& model, const Vector& outputs, const Vector& inputs,
                     const Vector& inputs_before) {
  require_valid(model);
  const Index n = std::ssize(model.states);
  const Index m = std::ssize(model.inputs);
  const Vector& before = inputs_before.size() > 0 ? inputs_before : inputs;
  require(outputs.size() == n && inputs.size() == m && before.size() == m,
          "the model has {} outputs and {} inputs, but is given {} and {}, and {} inputs_before", n,
          m, outputs.size(), inputs.size(), before.size());
  require(outputs.allFinite() && inputs.allFinite() && before.allFinite(),
          "the row to start from has a missing value");
  if (model.structure.kind() == ModelKind::kLags) return outputs;
  Vector reading = outputs - model.output_offset;
  for (Index input = 0; input < model.D.cols(); ++input) {
    reading -= model.D.col(input) * (model.structure.delay[input] > 0 ? before : inputs)[input];
  }
  // In units of their noise, so that no output's own unit matters.
  const Vector weights = model.noise_covariance.diagonal().unaryExpr(
      [](double variance) { return variance > 0 ? 1 / std::sqrt(variance) : 1; });
  return calmest_state(model.A, times(model.B, before) + model.offset,
                       weights.asDiagonal() * model.C, weights.cwiseProduct(reading));
}

}  // namespace robsid
