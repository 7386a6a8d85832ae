#include "solve/hessian.hpp"

#include <algorithm>

#include "core/linalg.hpp"

namespace robsid {

HessianSum::HessianSum(const Shape& shape)
    : shape_(shape), entries_(triangle(shape.targets)), products_(shape.regressors) {}

Index HessianSum::size(const Shape& shape) {
  const auto [steps, p, n] = shape;
  return n == 1 ? p * p : triangle(n) * triangle(p);
}

void HessianSum::add(double* sums, const Block& block) {
  const Kernels& kernel = kernels();
  const auto [steps, p, n] = shape_;
  if (n == 1) {
    kernel.scale(products_.data(), block.z, p, entries_.data(), block.width);
    kernel.gram(sums, products_.data(), block.z, p, block.width);
    return;
  }
  for (Index a = 0; a < p; ++a) {
    kernel.scale(products_.data(), block.z, a + 1, block.z + a * kBlock, block.width);
    kernel.cross(sums + triangle(a) * triangle(n), products_.data(), a + 1, entries_.data(),
                 triangle(n), block.width);
  }
}

Matrix HessianSum::matrix(const double* sums, const Shape& shape) {
  const auto [steps, p, n] = shape;
  if (n == 1) return symmetric_from_lower(sums, p);
  const auto pair = [](Index i, Index j) { return triangle(std::max(i, j)) + std::min(i, j); };
  Matrix hessian(n * p, n * p);
  for (Index a = 0; a < p; ++a) {
    for (Index b = 0; b < p; ++b) {
      const double* entries = sums + pair(a, b) * triangle(n);
      for (Index i = 0; i < n; ++i) {
        for (Index j = 0; j < n; ++j) hessian(i * p + a, j * p + b) = entries[pair(i, j)];
      }
    }
  }
  return hessian;
}

double hessian_cost(const Shape& shape) {
  constexpr double kSlowerThanKernels = 4;
  constexpr double kOverheadPerStep = 60;
  const auto steps = static_cast<double>(shape.steps);
  const auto unknowns = static_cast<double>(shape.regressors * shape.targets);
  const double work = steps * unknowns * unknowns / (shape.targets == 1 ? 2 : 3) +
                      kSlowerThanKernels * unknowns * unknowns * unknowns / 6;
  return shape.targets == 1 ? 1 : work / (steps * (2 * unknowns + kOverheadPerStep));
}

bool hessian_fits(const Shape& shape) {
  constexpr Index kMostUnknowns = 1200;
  return shape.targets == 1 || shape.regressors * shape.targets <= kMostUnknowns;
}

std::optional<Matrix> factorise_within(const std::optional<Matrix>& freedom,
                                       const Matrix& hessian) {
  return ridged_cholesky(freedom ? times_transposed(times(*freedom, hessian), *freedom) : hessian);
}

Matrix solve_within(const std::optional<Matrix>& freedom, const Matrix& factor,
                    const Matrix& pull) {
  const Matrix flat = flattened(pull);
  return unflattened(freedom
                         ? times(cholesky_solve(factor, times_transposed(flat, *freedom)), *freedom)
                         : cholesky_solve(factor, flat),
                     pull.rows());
}

}  // namespace robsid
