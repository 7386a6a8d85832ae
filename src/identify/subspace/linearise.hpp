#pragma once

#include <cstdint>
#include <vector>

#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"

namespace robsid::subspace {

/// Student's t for each output's prediction errors.
struct Noise {
  Vector variance;  ///< The squared scale.
  Vector floor;     ///< The least that it may become.
  double freedom = 0;

  /// Plain least squares, with weights that stay as they are.
  static Noise gaussian(const Vector& variance) { return {variance, variance, 1e8}; }
};

/// Which parameters move, beside the runs' first states. Each set has those before it.
enum class Free : std::uint8_t {
  kStarts,
  kLinear,  ///< H and G.
  kAll,     ///< Those, the poles and C.
};

/// The Gauss-Newton model of the loss, -2 log likelihood, around a predictor: a step s takes
/// 2 gradient's - s' hessian s off it. The runs' first states are eliminated, and already at their
/// best in `loss`. Those of different records add up.
struct NormalEquations {
  Matrix hessian;
  Vector gradient;
  double loss = 0;
  Vector cells;    ///< Per output, how many were seen,
  Vector squares;  ///< and their weighted squared errors.
  double gain_of_starts = 0;

  void merge(const NormalEquations& later);
};

struct Linearised {
  NormalEquations equations;
  Index linear = 0;  ///< How many leading parameters enter the predictions linearly.
  /// Per run [R r], where its first state moves by r - R s with a step s.
  std::vector<Matrix> starts;
};

/// One pass over the records, in O(rows (order channels)^2) for any number of outputs. The
/// Hessian, which costs the most, is estimated from every `stride`-th block of rows.
Linearised linearise(const ModalForm& form, const Records& records, const Noise& noise, Free free,
                     Index stride = 1);

/// Where G(state, channel) stands among the parameters.
Index place_of_drive(const ModalForm& form, Index state, Index channel);

/// `form` after a step in the parameters of a linearisation around it.
ModalForm stepped(ModalForm form, const Linearised& around, Free free, const Vector& step);

/// The derivatives of <weights, F + K C> by the parameters of Free::kAll.
Vector transition_slope(const ModalForm& form, const Matrix& weights);

}  // namespace robsid::subspace
