#include "identify/robust/known_entries.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "core/linalg.hpp"
#include "core/row_span.hpp"

namespace robsid::robust {
namespace {

/// What the rows of `effects` that are `free` span, the offset's first.
RowSpan free_span(const Matrix& effects, const std::vector<bool>& free, bool has_intercept) {
  constexpr double kNothingNew = 1e-11;
  const Index p = effects.rows();
  std::vector<Index> rows;
  for (Index turn = 0; turn < p; ++turn) {
    const Index row = has_intercept ? (turn + p - 1) % p : turn;
    if (free[row]) rows.push_back(row);
  }
  return span_of_rows(effects, rows, [&](Index row, const Matrix& /*combination*/) {
    return kNothingNew * effects.row(row).norm();
  });
}

}  // namespace

KnownEntries::KnownEntries(Matrix coef, const StandardForm& form, bool has_intercept)
    : coef_(std::move(coef)), state_scale_(form.frame.scale.tail(coef_.rows())) {
  const Index p = coef_.cols();
  std::map<std::vector<bool>, std::vector<Index>> patterns;
  for (Index state = 0; state < coef_.rows(); ++state) {
    std::vector<bool> free(p);
    for (Index column = 0; column < p; ++column) {
      free[column] = std::isnan(coef_(state, column));
      if (free[column]) coef_(state, column) = 0;
    }
    if (free != std::vector<bool>(p)) patterns[free].push_back(state);
  }
  start_ = to_standard(form, coef_, has_intercept);

  Matrix effects = form.unbasis;  // Each regressor, in its own units, in terms of q.
  for (Index column = 0; column < p - (has_intercept ? 1 : 0); ++column) {
    effects.row(column) /= form.frame.scale[column];
    effects.row(column) += form.frame.centre[column] * form.unbasis.row(p - 1);
  }
  for (auto& [free, states] : patterns) {
    RowSpan span = free_span(effects, free, has_intercept);
    groups_.push_back({std::move(states), std::move(span.basis), std::move(span.combinations)});
  }
}

Matrix KnownEntries::start(const Shape& shape) const {
  return any() ? start_ : Matrix::Zero(shape.targets, shape.regressors);
}

Matrix KnownEntries::change(const Matrix& gram, const Matrix& cross) const {
  Matrix change = Matrix::Zero(cross.rows(), cross.cols());
  for (const Group& group : groups_) {
    if (group.directions.rows() == 0) continue;
    const Matrix reduced = times_transposed(times(group.directions, gram), group.directions);
    const Matrix whitened = times(whitener(reduced), group.directions);
    for (const Index state : group.states) {
      change.row(state) = times(times_transposed(cross.row(state), whitened), whitened);
    }
  }
  return change;
}

Matrix KnownEntries::complete(const Matrix& standard) const {
  Matrix coef = coef_;
  for (const Group& group : groups_) {
    for (const Index state : group.states) {
      const Matrix along =
          times_transposed(standard.row(state) - start_.row(state), group.directions);
      coef.row(state) += times(along, group.entries) / state_scale_[state];
    }
  }
  return coef;
}

}  // namespace robsid::robust
