#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "identify/constraints.hpp"
#include "robsid/limits.hpp"
#include "solve/constrained/restrictions.hpp"

namespace robsid {
namespace {

std::vector<Index> end_rows(const std::vector<Range>& stretches) {
  std::vector<Index> rows;
  for (const Range& stretch : stretches) {
    for (Index row = stretch.begin; row < stretch.end; ++row) rows.push_back(row);
  }
  return rows;
}

Vector bounds_per_step(const Constraints& constraints, const std::vector<Index>& rows) {
  const Vector& given = constraints.max_norm;
  Vector bounds = Vector::Constant(std::ssize(rows), INFINITY);
  for (Index step = 0; step < bounds.size(); ++step) {
    if (given.size() > 0) bounds[step] = given[given.size() == 1 ? 0 : rows[step]];
    if (constraints.trusted.size() > 0 && constraints.trusted[rows[step]])
      bounds[step] = std::min(bounds[step], constraints.noise_bound.value_or(0));
  }
  return bounds;
}

/// Orthonormal rows that span what no attack can reach. Empty if attacks are not confined.
Matrix unreachable_directions(const Constraints& constraints,
                              const std::vector<std::string>& states) {
  constexpr double kDependent = 1e-12;
  const Index n = std::ssize(states);
  const Index given = constraints.directions.size() > 0 ? constraints.directions.cols() : 0;
  Matrix span = Matrix::Zero(n, given + std::ssize(constraints.channels));
  if (span.cols() == 0) return {};
  for (Index k = 0; k < given; ++k) span.col(k) = constraints.directions.col(k).stableNormalized();
  for (Index k = given; k < span.cols(); ++k)
    span(std::ranges::find(states, constraints.channels[k - given]) - states.begin(), k) = 1;
  const PivotedQr qr = pivoted_qr(span, n);
  return qr.q.rightCols(n - (qr.pivots.array() > kDependent).count()).transpose();
}

[[noreturn]] void report_conflict(const Conflict& conflict, const Dataset& dataset,
                                  const std::vector<Index>& rows, const Constraints& constraints) {
  constexpr Index kMostNamed = 5;
  constexpr Index kMostKept = 100;
  constexpr double kNotableWeight = 1e-3;
  Infeasibility proof{
      .certificate = Matrix::Zero(dataset.signals.rows(), conflict.multipliers.cols()),
      .margin = conflict.margin,
      .rows = rows};
  for (Index step = 0; step < std::ssize(rows); ++step)
    proof.certificate.row(rows[step]) = conflict.multipliers.row(step);
  const Vector weights = proof.certificate.rowwise().norm();
  const double least = kNotableWeight * weights.maxCoeff();
  std::erase_if(proof.rows, [&](Index row) { return weights[row] < least; });
  std::ranges::stable_sort(proof.rows, std::greater(), [&](Index row) { return weights[row]; });
  proof.rows.resize(std::min(std::ssize(proof.rows), kMostKept));

  std::vector<std::string> labels;
  for (Index k = 0; k < std::min(std::ssize(proof.rows), kMostNamed); ++k)
    labels.push_back(row_label(dataset, proof.rows[k]));
  const std::string message = fmt::format(
      "the log contradicts the constraints ({}): every model breaks them by at least {:.3g} at "
      "some step; the steps most in conflict end at {}",
      listed(stated(constraints)), proof.margin, listed(labels));
  throw InfeasibleError(message, std::move(proof));
}

}  // namespace

Regression solve_constrained(const Source& source, const Dataset& dataset,
                             const Structure& structure, const std::vector<Range>& rows,
                             const FitOptions& options, Context& context) {
  const Constraints& constraints = options.constraints;
  const Matrix known = known_coefficients(constraints, dataset, structure);
  if (options.method == Method::kLeastSquares)
    return least_squares_with_known(source, known, context);

  const auto [steps, p, n] = source.shape();
  require(n * p <= kMaxConstrainedCoefficients,
          "the model has {} coefficients, and with constraints the limit of method {} is {}", n * p,
          to_string(options.method), kMaxConstrainedCoefficients);
  const std::vector<Index> ends = end_rows(rows);
  auto [lower, upper] = channel_bounds(constraints, n);
  const Restrictions restrictions{
      .known = known,
      .max_norm = bounds_per_step(constraints, ends),
      .lower = std::move(lower),
      .upper = std::move(upper),
      .unreachable = unreachable_directions(constraints, dataset.states),
      .noise_bound = constraints.noise_bound.value_or(0)};
  const Loss loss = options.method == Method::kL1 ? Loss::kL1 : Loss::kSumOfNorms;
  auto outcome = minimise_restricted(source, loss, restrictions, options.stopping, context);
  if (const auto* conflict = std::get_if<Conflict>(&outcome))
    report_conflict(*conflict, dataset, ends, constraints);
  return std::get<Regression>(std::move(outcome));
}

}  // namespace robsid
