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

double pass_work(const Shape& shape) {
  constexpr Index kOverheadPerStep = 60;
  return static_cast<double>(shape.steps) *
         static_cast<double>(2 * shape.regressors * shape.targets + kOverheadPerStep);
}

double factorising_work(double unknowns) {
  constexpr double kSlowerThanKernels = 4;
  return kSlowerThanKernels * unknowns * unknowns * unknowns / 6;
}

double hessian_cost(const Shape& shape) {
  if (shape.targets == 1) return 1;
  const auto unknowns = static_cast<double>(shape.regressors * shape.targets);
  return (static_cast<double>(shape.steps) * unknowns * unknowns / 3 + factorising_work(unknowns)) /
         pass_work(shape);
}

bool hessian_fits(const Shape& shape) {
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
