#include "robsid/state_space.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

void require_order(Index order) {
  require(order <= kMaxOrder, "the model's state-space form has {} states, and the limit is {}",
          order, kMaxOrder);
}

/// How many past values of an input the state must hold.
Index remembered_inputs(const Structure& structure, Index input) {
  return structure.delay[input] + structure.input_lags - 1;
}

/// Appends a chain of states that holds the past values of `input`, and connects its B and D.
void connect_input(const Model& model, Index input, StateSpace& system) {
  const Index first = std::ssize(system.states);
  // Where u[t - back] enters: through B if it is the present value, else through its state.
  const auto entry = [&](Index back) {
    return back == 0 ? system.B.col(input) : system.A.col(first + back - 1);
  };
  for (Index back = 1; back <= remembered_inputs(model.structure, input); ++back) {
    system.states.push_back(fmt::format("{}[t-{}]", model.inputs[input], back));
    entry(back - 1)[first + back - 1] = 1;
  }
  for (Index lag = 0; lag < model.structure.input_lags; ++lag) {
    entry(model.structure.delay[input] + lag).head(model.B.rows()) =
        model.B.col(lag * system.B.cols() + input);
  }
  if (!model.structure.direct) return;
  const Index delay = model.structure.delay[input];
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  if (delay == 0) {
    system.D.col(input) = model.D.col(input);
    // With lags, the next step builds on x[t] = s[t] + D u[t], as it does on an innovation.
    if (has_lags) system.B.col(input) += times(system.K, model.D.col(input));
  } else if (has_lags) {
    entry(delay - 1).head(model.D.rows()) += model.D.col(input);
  } else {
    system.C.col(first + delay - 1) = model.D.col(input);
  }
}

/// The principal square root, by the iteration of Denman and Beavers.
Matrix matrix_root(Matrix root) {
  Matrix inverse_root = Matrix::Identity(root.rows(), root.cols());
  // It converges quadratically, so two more rounds after it has nearly settled finish the job.
  for (int round = 0, settled = 0; round < 100 && settled < 3; ++round) {
    const Matrix next = (root + inverse(inverse_root)) / 2;
    inverse_root = (inverse_root + inverse(root)) / 2;
    if (next.isApprox(root, 1e-8) && next.diagonal().isApprox(root.diagonal(), 1e-8)) ++settled;
    root = next;
  }
  return root;
}

/// The principal logarithm of a matrix for whose eigenvalues |log| is at most `reach`. Roots bring
/// them near 1, where log(M) = 2 atanh((M - I) / (M + I)) converges quickly.
Matrix matrix_log(Matrix matrix, double reach) {
  double scale = 2;
  for (; reach > 0.25; reach /= 2, scale *= 2) matrix = matrix_root(matrix);
  const Matrix identity = Matrix::Identity(matrix.rows(), matrix.cols());
  const Matrix ratio = times(matrix - identity, inverse(matrix + identity));
  const Matrix square = times(ratio, ratio);
  Matrix series = Matrix::Zero(matrix.rows(), matrix.cols());
  for (int power = 61; power >= 1; power -= 2) series = times(series, square) + identity / power;
  return scale * times(ratio, series);
}

}  // namespace

StateSpace state_space(const Model& model) {
  require_valid(model);
  const Index outputs = std::ssize(model.states);
  const Index inputs = std::ssize(model.inputs);
  const Index own = model.A.cols();
  Index order = own;
  for (Index input = 0; input < inputs; ++input) order += remembered_inputs(model.structure, input);
  require_order(order);
  StateSpace system{.A = Matrix::Zero(order, order),
                    .B = Matrix::Zero(order, inputs),
                    .C = Matrix::Zero(outputs, order),
                    .offset = Vector::Zero(order),
                    .states = state_names(model),
                    .D = Matrix::Zero(outputs, inputs),
                    .output_offset = Vector::Zero(outputs),
                    .K = Matrix::Zero(order, outputs),
                    .noise_covariance = noise_covariance(model)};
  system.A.topLeftCorner(own, own) = companion_matrix(model.A);
  system.offset.head(model.offset.size()) = model.offset;
  system.K.topRows(own) = kalman_gain(model);
  if (model.structure.kind() == ModelKind::kStateSpace) {
    system.C.leftCols(own) = model.C;
    system.output_offset = model.output_offset;
  } else {
    system.C.setIdentity();
  }
  for (Index back = 1; back < model.structure.lags; ++back) {
    for (const std::string& name : model.states) {
      system.states.push_back(fmt::format("{}[t-{}]", name, back));
    }
  }
  for (Index input = 0; input < inputs; ++input) connect_input(model, input, system);
  return system;
}

Matrix kalman_gain(const Model& model) {
  if (model.structure.kind() == ModelKind::kStateSpace) return model.K;
  const Index outputs = model.A.rows();
  Matrix gain = Matrix::Zero(model.A.cols(), outputs);
  gain.topRows(outputs) = model.A.leftCols(outputs);
  gain.bottomRows(gain.rows() - outputs).setIdentity();
  return gain;
}

Matrix noise_covariance(const Model& model) {
  if (model.structure.kind() == ModelKind::kStateSpace) return model.noise_covariance;
  if (!model.detector) return Matrix::Identity(model.A.rows(), model.A.rows());
  const Matrix root = inverse(model.detector->whiten);
  if (!root.allFinite()) return model.detector->noise.cwiseAbs2().asDiagonal();
  return times_transposed(root, root);
}

StateSpace to_continuous(const Model& model, std::optional<double> sample_time) {
  if (!sample_time) sample_time = model.clock.sample_time;
  require(sample_time.has_value(), "the model has no sample time; give one as sample_time");
  require(std::isfinite(*sample_time) && *sample_time > 0,
          "sample_time is {}, but must be positive", *sample_time);
  StateSpace system = state_space(model);
  const Index order = system.A.rows();
  require(order == model.A.cols(),
          "a model with input lags or delays has no continuous-time matrices; fit with "
          "delay=0, and with lags=1 or an order");
  double reach = 0;
  for (const std::complex<double>& pole : poles(model)) {
    constexpr double kRounding = 1e-12;
    require(pole.real() > kRounding || std::abs(pole.imag()) > kRounding,
            "the model has a pole at {:.3g}, which no continuous-time system gives; it is too fast "
            "for the sampling",
            pole.real());
    reach = std::max(reach, std::abs(std::log(pole)));
  }
  // log [A I; 0 I] = [Ac G; 0 0] h, where G turns what enters in a step into a rate.
  Matrix held = Matrix::Identity(2 * order, 2 * order);
  held.topLeftCorner(order, order) = system.A;
  held.topRightCorner(order, order).setIdentity();
  const Matrix rates = matrix_log(held, reach) / *sample_time;
  system.A = rates.topLeftCorner(order, order);
  system.B = times(rates.topRightCorner(order, order), system.B);
  system.offset = times(rates.topRightCorner(order, order), system.offset);
  system.K = times(rates.topRightCorner(order, order), system.K);
  return system;
}

std::vector<std::complex<double>> poles(const Model& model) {
  require_valid(model);
  require_order(model.A.cols());
  std::vector<std::complex<double>> values = eigenvalues(companion_matrix(model.A));
  std::ranges::sort(values, std::greater(), [](const std::complex<double>& pole) {
    return std::pair(std::abs(pole), pole.imag());
  });
  return values;
}

}  // namespace robsid
