#pragma once

#include <algorithm>
#include <functional>

#include "core/linalg.hpp"
#include "robsid/dataset.hpp"
#include "robsid/model.hpp"
#include "simulate/random.hpp"

namespace robsid {

/// Three states, two outputs with correlated noise, two delayed inputs, a direct term and offsets.
inline Model hidden_plant() {
  return make_model(Matrix{{0.9, 0.2, 0}, {-0.1, 0.8, 0.1}, {0, 0, 0.95}},
                    Matrix{{0.5, 0}, {0, 0.3}, {0.2, -0.4}},
                    {.offset = Vector{{0.3, -0.2, 0.5}},
                     .delay = {0, 3},
                     .C = Matrix{{1, 0, 0.5}, {0, 1, -1}},
                     .D = Matrix{{0.2, 0}, {0, -0.1}},
                     .output_offset = Vector{{20, -5}},
                     .K = Matrix{{0.3, 0.1}, {0, 0.2}, {0.1, -0.2}},
                     .noise_covariance = Matrix{{0.01, 0.006}, {0.006, 0.04}}});
}

/// A slow plant of second order with one noisy sensor, and no noise in its states.
inline Model slow_plant() {
  return make_model(Matrix{{0.98, 0.02}, {0, 0.95}}, Matrix{{0}, {0.5}},
                    {.C = Matrix{{1, 0}}, .noise_covariance = Matrix{{0.01}}});
}

struct PlantLog {
  Matrix x;
  Matrix u;
  Matrix clean;  ///< x less that row's innovation.

  [[nodiscard]] Dataset dataset() const { return make_dataset(x, u); }
};

/// May change a row's state and innovation.
using Tamper = std::function<void(Index row, Vector& state, Vector& innovation)>;

/// The model's equations as they are written, from the state 1, 2, 3, ...
inline PlantLog run_plant(const Model& model, Index rows, const Tamper& tamper = {},
                          std::uint64_t seed = 1) {
  Random random(seed, RandomStream::kNoise);
  const Index p = model.C.rows();
  const Index m = model.B.cols();
  const Matrix root = cholesky(model.noise_covariance).value();
  PlantLog log{Matrix(rows, p), Matrix(rows, m), Matrix(rows, p)};
  Vector state = Vector::LinSpaced(model.A.rows(), 1, static_cast<double>(model.A.rows()));
  Vector delayed(m);
  Vector white(p);
  for (Index row = 0; row < rows; ++row) {
    for (Index k = 0; k < m; ++k) {
      log.u(row, k) = row == 0 || random.below(8) == 0 ? random.gaussian() : log.u(row - 1, k);
      delayed[k] = log.u(std::max<Index>(row - model.structure.delay[k], 0), k);
    }
    for (double& value : white) value = random.gaussian();
    Vector innovation = times(root, white);
    if (tamper) tamper(row, state, innovation);
    Vector clean = times(model.C, state) + model.output_offset;
    if (model.structure.direct) clean += times(model.D, delayed);
    log.clean.row(row) = clean;
    log.x.row(row) = clean + innovation;
    state =
        times(model.A, state) + times(model.B, delayed) + model.offset + times(model.K, innovation);
  }
  return log;
}

}  // namespace robsid
