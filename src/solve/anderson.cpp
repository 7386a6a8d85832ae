#include "solve/anderson.hpp"

#include <algorithm>
#include <utility>

#include "kernels/quick_product.hpp"

namespace robsid {
namespace {

constexpr Index kAndersonMemory = 6;

/// A norm has no curvature along its residual, so on average the majorant overstates that of n
/// targets by n / (n - 1), and its steps fall short by as much.
double stretch_for(Index targets) {
  const auto n = static_cast<double>(targets);
  return targets == 1 ? 1 : std::min(n / (n - 1), 1.5);
}

}  // namespace

void Anderson::set_preconditioner(Matrix inverse_curvature) {
  preconditioner_ = std::move(inverse_curvature);
  for (Index entry = 0; entry < std::ssize(history_); ++entry) record_products(entry);
}

void Anderson::record_products(Index entry) {
  Entry& latest = history_[entry];
  latest.step = quick_times(latest.pull, preconditioner_);
  products_.resize(kAndersonMemory, kAndersonMemory);
  for (Index j = 0; j <= entry; ++j) products_(entry, j) = inner(latest.pull, history_[j].step);
  // Keeps the mixture bounded when the steps are dependent.
  products_(entry, entry) *= 1 + 1e-8;
}

Matrix Anderson::advance(const Matrix& coef, const Matrix& pull) {
  if (std::ssize(history_) == kAndersonMemory) {
    history_.pop_front();
    for (Index i = 1; i < kAndersonMemory; ++i)
      products_.row(i - 1).head(i) = products_.row(i).segment(1, i);
  }
  history_.push_back({coef, pull, {}});
  const Index size = std::ssize(history_);
  record_products(size - 1);

  const std::optional<Matrix> factor = cholesky(products_.topLeftCorner(size, size));
  if (!factor) return coef + plain_step();
  Matrix shares = cholesky_solve(*factor, Matrix::Ones(1, size));
  shares /= shares.sum();
  Matrix move = Matrix::Zero(coef.rows(), coef.cols());
  double* moves = move.data();
  const double stretch = stretch_for(coef.rows());
  for (Index k = 0; k < size; ++k) {
    const double share = shares(0, k);
    const double* earlier = history_[k].coef.data();
    const double* step = history_[k].step.data();
    const double* now = coef.data();
#pragma omp simd
    for (Index i = 0; i < coef.size(); ++i)
      moves[i] += share * (earlier[i] - now[i] + stretch * step[i]);
  }
  move += coef;
  return move;
}

}  // namespace robsid
