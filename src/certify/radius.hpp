#pragma once

#include "certify/check.hpp"
#include "certify/job.hpp"
#include "certify/residuals.hpp"

namespace robsid {

/// The assumption: at most `attacks` steps have a disturbance beyond these bounds.
struct AttackBudget {
  Index attacks = 0;
  double norm = 0;  ///< On the disturbance's Euclidean norm.
  Vector entries;   ///< On each of its entries.
};

/// What the assumption implies for the error of the coefficients that left the residuals.
struct ErrorBound {
  double radius = kUnbounded;  ///< In Frobenius norm.
  Matrix widths{};             ///< Per entry, if the radius is finite.
  double covered = 0;  ///< The share of the kept steps' weight that no hidden attacks can take.
  bool contradicted = false;  ///< No coefficients at all meet the assumption.
  bool collinear = false;     ///< The kept steps fail the rank test.
  RadiusEvidence evidence{};
};

/// Whether the `kept` steps, whitened under `weights`, scatter more than the noise bound allows,
/// whatever the coefficients are. Without any `hidden` of them, their Gram matrix is at least
/// `floor`.
bool too_noisy(const Residuals& kept, const AttackBudget& budget, const Whitened& white,
               const Vector& weights, Index hidden, double floor, Context& context);

/// Verifies any `evidence`, whose kept rows, under its weights, have the fourth `moment`.
ErrorBound check_radius(const Tall& z, const Residuals& residuals, const AttackBudget& budget,
                        const FourthMoment& moment, RadiusEvidence evidence, Context& context);

/// Tries a few weightings of the steps that fit, and keeps the smallest radius.
ErrorBound bound_error(const Tall& z, const Residuals& residuals, const AttackBudget& budget,
                       Job& job);

}  // namespace robsid
