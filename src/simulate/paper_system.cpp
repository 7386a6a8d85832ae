#include "core/linalg.hpp"
#include "core/require.hpp"
#include "robsid/limits.hpp"
#include "robsid/simulate.hpp"
#include "simulate/random.hpp"

namespace robsid {
namespace {

Matrix gaussian_matrix(Index rows, Index cols, Random& random) {
  Matrix matrix(rows, cols);
  for (double& entry : matrix.reshaped<Eigen::RowMajor>()) entry = random.gaussian();
  return matrix;
}

}  // namespace

Model paper_system(Index states, Index inputs, std::uint64_t seed) {
  require(states >= 1 && states <= kMaxSimulatedStates, "states is {}, but must be from 1 to {}",
          states, kMaxSimulatedStates);
  require(inputs >= 0 && inputs <= kMaxColumns - states, "inputs is {}, but must be from 0 to {}",
          inputs, kMaxColumns - states);
  Random random(seed, RandomStream::kPlant);
  // A P = P diag(l), transposed.
  const Matrix eigenvectors = gaussian_matrix(states, states, random);
  Matrix scaled = eigenvectors;
  for (Index row = 0; row < states; ++row) scaled.row(row) *= random.uniform();
  const Matrix a = eliminate(eigenvectors, scaled).transpose();
  return make_model(a, gaussian_matrix(states, inputs, random));
}

}  // namespace robsid
