#include <cmath>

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

/// Solves left x = right by Gauss-Jordan elimination. Eigen's decompositions add in an order that
/// depends on the processor, so they would not give the same bits everywhere.
Matrix solve_portably(Matrix left, Matrix right) {
  for (Index col = 0; col < left.rows(); ++col) {
    Index pivot = col;
    for (Index row = col + 1; row < left.rows(); ++row) {
      if (std::abs(left(row, col)) > std::abs(left(pivot, col))) pivot = row;
    }
    left.row(col).swap(left.row(pivot));
    right.row(col).swap(right.row(pivot));
    for (Index row = 0; row < left.rows(); ++row) {
      if (row == col) continue;
      const double factor = left(row, col) / left(col, col);
      left.row(row) -= factor * left.row(col);
      right.row(row) -= factor * right.row(col);
    }
  }
  for (Index row = 0; row < left.rows(); ++row) right.row(row) *= 1 / left(row, row);
  return right;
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
  const Matrix a = solve_portably(eigenvectors, scaled).transpose();
  return make_model(a, gaussian_matrix(states, inputs, random));
}

}  // namespace robsid
