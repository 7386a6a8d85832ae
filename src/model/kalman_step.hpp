#pragma once

#include <vector>

#include "kernels/vector_map.hpp"
#include "model/delay_line.hpp"
#include "model/normal_form.hpp"

namespace robsid {

/// A predicted state, whose error has the covariance root root'. In innovations form that dies out
/// as readings come in.
struct StateEstimate {
  Vector state{};
  Matrix root{};      ///< Unused while `spread` is 0.
  double spread = 0;  ///< The trace of the covariance.
};

/// How a row's readings compare with their prediction.
struct Comparison {
  Vector innovation{};  ///< NaN where the reading is missing.
  Vector white{};       ///< The innovation in units of its own covariance; 0 where it is missing.
  Index readings = 0;
  double distance = 0;    ///< |white|^2
  double log_volume = 0;  ///< The log determinant of that covariance, less that of the noise.
};

/// One step of the Kalman filter, in square-root form (the array algorithm of Kailath, Sayed and
/// Hassibi), since a wide prior makes a covariance span more digits than a double has:
///
///     [ root    C L ]           [ R  0  ]
///     [ K root  A L ]  Q   =    [ G  L+ ],     s+ = A s + B w + G R^-1 e,
///
/// where Q is orthogonal, R is lower triangular, and a missing reading has no row. With no error
/// left and every reading there, the step is one product with the steady gain.
class KalmanStep {
 public:
  /// `form` must outlive it.
  explicit KalmanStep(const NormalForm& form);

  /// Compares `readings` with the estimate `now`, and gives the estimate for the next row. Each
  /// state is first given a further error with the standard deviation `push`.
  void run(const StateEstimate& now, const double* readings, const DelayLine& inputs, double push,
           Comparison& comparison, StateEstimate& next);

 private:
  bool run_steady(const StateEstimate& now, const double* readings, const Vector& drive,
                  Comparison& comparison, StateEstimate& next);
  /// Fills the array for the readings in `seen_`, and returns its width.
  Index lay_out(const StateEstimate& now, const DelayLine& inputs, double push);
  void keep_error(Range columns, StateEstimate& next) const;

  const NormalForm* form_;
  VectorMap steady_;   // [s; w; x] to [s+; e; white]
  Matrix readout_;     // [C D; A B]
  Matrix noise_gain_;  // [root; K root]
  Matrix late_;        // what an error of the state does to the outputs long after
  Vector stacked_;
  Matrix array_;
  std::vector<Index> seen_;
};

}  // namespace robsid
