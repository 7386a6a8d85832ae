#pragma once

#include <limits>
#include <variant>

#include "solve/problem.hpp"
#include "solve/smoothed_norms.hpp"

namespace robsid {

/// A T by n matrix g that is almost dual feasible: zero, a formula, or its values.
using DualCandidate = std::variant<std::monostate, SmoothedPoint, Matrix>;

/// What a pass has measured of a candidate g, with residuals r at any one point.
struct DualMeasures {
  double aligned = 0;    ///< The sum of <g, r>.
  double peak = 0;       ///< A bound on every |g|.
  double imbalance = 0;  ///< The norm of the part of g in the regressors' span.
  double squares = 0;    ///< The sum of |r|^2.
};

/// The state of one minimisation of the sum of norms: the best point and the best lower bound
/// that any stage has offered. Only the gap between them decides whether it is solved.
class Search {
 public:
  Search(Problem problem, const Stopping& stopping, Context& context);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Shape& shape() const { return problem_.shape(); }
  [[nodiscard]] Context& context() const { return *context_; }

  [[nodiscard]] const Matrix& coef() const { return coef_; }
  [[nodiscard]] double objective() const { return objective_; }
  [[nodiscard]] double lower_bound() const { return std::min(lower_bound_, objective_); }
  [[nodiscard]] const DualCandidate& dual() const { return dual_; }
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] Status status() const;

  /// The rounding error of the objective.
  [[nodiscard]] double rounding() const { return rounding_; }
  [[nodiscard]] double allowed_gap() const { return stopping_.tolerance * objective_ + rounding_; }
  [[nodiscard]] bool solved() const {
    return iterations_ > 0 && objective_ - lower_bound_ <= allowed_gap();
  }

  /// Counts an iteration. False, and counts none, once it is solved or they have run out.
  bool next_iteration();

  /// Keeps the point if it is the best so far, or as good to rounding error.
  void offer_point(const Matrix& coef, double objective);
  /// Derives a lower bound from the measures, and keeps it with `make()` if it is the best so far.
  template <class Make>
  void offer_dual(const DualMeasures& measures, const Make& make) {
    if (raise_bound(measures)) dual_ = make();
  }

  /// Runs a pass at `point` and offers what it shows. Also returns the imbalance of its g.
  SmoothedSums evaluate(const SmoothedPoint& point, const SmoothedRequest& request = {});
  /// The imbalance found by the last evaluate().
  [[nodiscard]] double imbalance() const { return imbalance_; }

  /// Whether the best point has residuals that are tiny but not yet at rounding level.
  [[nodiscard]] bool may_be_inexact() const { return !exact_ && some_tiny_; }
  /// Records that the best point fits its exact steps to rounding error.
  void mark_exact() { exact_ = true; }
  /// Whether the last evaluate() met residuals far smaller than the mean.
  [[nodiscard]] bool some_tiny() const { return some_tiny_; }

  /// The smoothing that costs a fraction of the allowed gap, given the sum of 1 / omega.
  [[nodiscard]] double harmless_smoothing(double weights) const;
  /// The least smoothing that stands clear of the residuals' rounding errors.
  [[nodiscard]] double least_smoothing() const;

  /// Changes to orthonormal regressors, which second-order methods need, and forgets the bound.
  void whiten();

 private:
  bool raise_bound(const DualMeasures& measures);

  Problem problem_;
  Stopping stopping_;
  Context* context_;
  Matrix coef_;
  double objective_ = std::numeric_limits<double>::infinity();
  double rounding_;
  double lower_bound_ = 0;
  DualCandidate dual_;
  double imbalance_ = 0;
  bool some_tiny_ = false;
  bool exact_ = false;
  int iterations_ = 0;
};

}  // namespace robsid
