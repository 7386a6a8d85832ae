#include "identify/stability.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "core/linalg.hpp"
#include "core/steps.hpp"
#include "identify/tuning.hpp"

namespace robsid {
namespace {

/// Whether some power of the matrix shrinks everything, which is quicker to see than its poles.
bool plainly_stable(Matrix power) {
  for (int squarings = 0; squarings < 7; ++squarings) {
    if (power.norm() < 1) return true;
    power = times(power, power);
  }
  return false;
}

}  // namespace

std::optional<OutermostPole> pole_beyond(const Matrix& transition, double radius) {
  if (plainly_stable(transition / radius)) return std::nullopt;
  const Index size = transition.rows();
  const std::optional<Eigensystem> right = eigensystem(transition);
  if (!right) return OutermostPole{HUGE_VAL, Matrix::Zero(size, size)};
  Index mode = 0;
  const double modulus = right->values.cwiseAbs().maxCoeff(&mode);
  if (modulus <= radius) return std::nullopt;
  const std::complex<double> pole = right->values[mode];
  const std::optional<Eigensystem> left = eigensystem(transition.transpose());
  if (!left) return OutermostPole{modulus, Matrix::Zero(size, size)};
  Index same = 0;
  (left->values.array() - pole).abs().minCoeff(&same);
  // d pole = w' dA v / w'v for its left and right eigenvectors.
  const Eigen::VectorXcd v = right->vectors.col(mode);
  const Eigen::VectorXcd w = left->vectors.col(same);
  const std::complex<double> factor = std::conj(pole) / modulus / w.cwiseProduct(v).sum();
  return OutermostPole{modulus, (factor * w).lazyProduct(v.transpose()).real()};
}

bool is_unstable(const Model& model) {
  const auto outside = [](std::complex<double> pole) { return std::abs(pole) > 1; };
  return std::ranges::any_of(eigenvalues(companion_matrix(model.A)), outside);
}

std::optional<double> stabilise(Model& model, double most_errors) {
  constexpr double kMargin = 1e-11;
  const Detector& detector = *model.detector;
  const Index states = model.A.rows();
  // In units of each state's noise, so that the poles do not suffer from the log's units.
  const Vector to_noise = detector.noise.replicate(model.structure.lags, 1);
  const Matrix root = invert_lower(detector.whiten);
  const Matrix fitted = coefficients(model);
  Matrix coef = fitted;
  Matrix moved = Matrix::Zero(states, detector.leverage.rows());  // in standard errors
  for (int round = 0; round < tuning::kStabilisingRounds; ++round) {
    const std::optional<OutermostPole> pole =
        pole_beyond(companion_matrix(detector.noise.cwiseInverse().asDiagonal() *
                                     coef.leftCols(to_noise.size()) * to_noise.asDiagonal()),
                    1 - kMargin);
    if (!pole) {
      set_coefficients(model, coef);
      return moved.norm();
    }
    const Matrix gradient = detector.noise.cwiseInverse().asDiagonal() *
                            pole->gradient.topRows(states) * to_noise.asDiagonal();
    const Matrix slope = times_transposed(transposed_times(root, gradient),
                                          detector.leverage.leftCols(to_noise.size()));
    moved -= slope * (pole->modulus - (1 - 2 * kMargin)) / slope.squaredNorm();
    if (!(moved.norm() <= most_errors)) break;
    Matrix change = times(times(root, moved), detector.leverage);
    if (model.structure.offset) change.rightCols(1) -= change.lazyProduct(detector.centre).eval();
    coef = fitted + change;
  }
  return std::nullopt;
}

}  // namespace robsid
