#pragma once

#include <cmath>
#include <functional>
#include <limits>

#include "solve/problem.hpp"
#include "solve/smoothed_norms.hpp"

namespace robsid {

/// A T by n matrix g that is almost dual feasible, computed on request. Empty stands for zero.
using DualCandidate = std::function<Matrix(const View&, Context&)>;

/// What a pass has measured of a candidate g, with residuals r at any one point.
struct DualMeasures {
  double aligned = 0;    ///< The sum of <g, r>.
  double peak = 0;       ///< A bound on every |g|.
  double imbalance = 0;  ///< The norm of the part of g in the regressors' span.
  double squares = 0;    ///< The sum of |r|^2.

  /// The lower bound on the objective that follows.
  [[nodiscard]] double bound() const;
};

/// The state of one minimisation of the sum of norms: the best point and the best lower bound
/// that any stage has offered. Only the gap between them decides whether it is solved.
class Search {
 public:
  Search(Problem problem, const Stopping& stopping, Context& context);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Shape& shape() const { return problem_.shape(); }
  [[nodiscard]] const Stopping& stopping() const { return stopping_; }
  [[nodiscard]] Context& context() const { return *context_; }

  [[nodiscard]] const Matrix& coef() const { return coef_; }
  [[nodiscard]] double objective() const { return objective_; }
  [[nodiscard]] double mean_residual() const {
    return objective_ / static_cast<double>(shape().steps);
  }
  [[nodiscard]] double lower_bound() const { return std::min(lower_bound_, objective_); }
  [[nodiscard]] const DualCandidate& dual() const { return dual_; }
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] Status status() const;

  /// The rounding error of the objective.
  [[nodiscard]] double rounding() const { return rounding_; }
  [[nodiscard]] double allowed_gap() const { return stopping_.tolerance * objective_ + rounding_; }
  [[nodiscard]] bool solved() const {
    return std::isfinite(objective_) && objective_ - lower_bound_ <= allowed_gap();
  }

  /// Counts an iteration. False, and counts none, once it is solved or they have run out.
  bool next_iteration();

  /// Keeps the point if it is the best so far, or as good to rounding error.
  void offer_point(const Matrix& coef, double objective);
  /// Keeps the lower bound, and the candidate behind it, if it is the best so far.
  template <class Make>
  void offer_bound(double bound, const Make& make_candidate) {
    if (!(bound > lower_bound_)) return;
    lower_bound_ = bound;
    dual_ = make_candidate();
  }

  /// Runs a pass at `point` and offers what it shows.
  SmoothedSums evaluate(const SmoothedPoint& point, const SmoothedRequest& request = {});
  /// The imbalance found by the last evaluate().
  [[nodiscard]] double imbalance() const { return imbalance_; }

  /// Whether the best point fits its exact steps to rounding error.
  [[nodiscard]] bool is_exact() const { return exact_; }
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
