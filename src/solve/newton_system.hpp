#pragma once

#include "solve/search.hpp"

namespace robsid {

/// When conjugate gradients stop.
struct Effort {
  double reduction = 0;  ///< Of the residual's norm.
  int most_passes = 0;
};

struct NewtonStep {
  Matrix step;
  bool accurate = false;  ///< Whether the reduction was reached.
};

/// Solves Hessian * step = `wanted` at a smoothed point whose pull is `pull`, by conjugate
/// gradients that need no Hessian matrix. `preconditioner` is the inverse of the majorant.
/// Every pass also offers the search its dual point, so with `wanted` = `pull` this proves a
/// point that is all but optimal. Stops once the search is solved.
NewtonStep solve_by_passes(Search& search, SmoothedPoint point, const Matrix& pull,
                           const Matrix& wanted, const Matrix& preconditioner,
                           const Effort& effort);

}  // namespace robsid
