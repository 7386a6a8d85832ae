#pragma once

#include "robsid/model.hpp"

namespace robsid {

/// A state-space model in output-normal coordinates: over the next `horizon` rows, a state s moves
/// the outputs by a mean square of |s|^2 in units of their noise. A size of the state then means
/// the same whatever its basis and the units were. With w the delayed inputs and a 1,
///
///     s[t+1] = A s[t] + B w[t] + K e[t],   x[t] = C s[t] + D w[t] + e[t].
struct NormalForm {
  /// If the model's K lets errors of the state grow, K and the noise are the Kalman filter's own.
  explicit NormalForm(const Model& model);

  [[nodiscard]] Index order() const { return A.rows(); }
  [[nodiscard]] Index outputs() const { return C.rows(); }
  /// [C D; A B]
  [[nodiscard]] Matrix system() const;

  /// The state that best gives these `readings`, some of which may be missing, and stays there.
  /// It moves with the zero points of the log.
  [[nodiscard]] Vector resting_state(const double* readings, const Vector& drive) const;

  Index horizon;
  Matrix A;
  Matrix B;
  Matrix C;
  Matrix D;
  Matrix K;
  Matrix root;        ///< Lower triangular, with root root' the covariance of e.
  Vector noise;       ///< The standard deviation of each channel of e.
  Matrix from_model;  ///< Takes the model's own state to s.
};

/// The mean of (c a^k)' (c a^k) for k from 0 up to the first power of two that reaches `rows`.
Matrix mean_gramian(Matrix a, const Matrix& c, Index rows);

}  // namespace robsid
