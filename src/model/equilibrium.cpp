#include "model/equilibrium.hpp"

#include <algorithm>

#include "core/linalg.hpp"
#include "core/require.hpp"

namespace robsid {

Vector equilibrium(const Matrix& a, const Vector& forcing) {
  if (forcing.isZero(0)) return forcing;
  const auto integrates = [](std::complex<double> pole) { return std::abs(pole - 1.0) < 1e-12; };
  require(std::ranges::none_of(eigenvalues(a), integrates),
          "the model integrates, so these inputs give it no one place to rest; give its state");
  return eliminate(Matrix::Identity(a.rows(), a.rows()) - a, forcing);
}

}  // namespace robsid
