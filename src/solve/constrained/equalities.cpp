#include "solve/constrained/equalities.hpp"

#include <algorithm>
#include <utility>

namespace robsid {
namespace {

Matrix gather_columns(const StepTable& table, const std::vector<Index>& steps, Range columns) {
  Matrix values(std::ssize(steps), columns.size());
  for (Index row = 0; row < values.rows(); ++row) {
    for (Index j = 0; j < values.cols(); ++j)
      values(row, j) = table.at(steps[row], columns.begin + j);
  }
  return values;
}

}  // namespace

Elimination::Elimination(const StepTable& table, std::vector<Equality> equalities,
                         const std::optional<Matrix>& freedom, double negligible)
    : table_(table), freedom_(freedom) {
  const auto [steps, p, n] = table.shape();
  Matrix equations(0, n * p);
  for (Equality& equality : equalities) {
    Group group{std::move(equality), {}, {}, {}, equations.rows()};
    group.z = gather_columns(table, group.steps, {0, p});
    group.y = gather_columns(table, group.steps, {p, p + n});
    group.qr = pivoted_qr(group.z, std::min(group.z.rows(), p));
    const Index size = group.qr.r.rows();
    equations.conservativeResize(equations.rows() + group.map.rows() * size, Eigen::NoChange);
    for (Index a = 0; a < group.map.rows(); ++a) {
      for (Index i = 0; i < n; ++i)
        equations.block(group.first_equation + a * size, i * p, size, p) =
            group.map(a, i) * group.qr.r;
    }
    groups_.push_back(std::move(group));
  }
  if (groups_.empty()) return;

  if (freedom) equations = times_transposed(equations, *freedom);
  const PivotedQr split = pivoted_qr(equations.transpose(), equations.cols());
  const Index rank = (split.pivots.array() > negligible).count();
  const Matrix directions =
      freedom ? transposed_times(split.q, *freedom) : Matrix(split.q.transpose());
  freedom_ = directions.bottomRows(directions.rows() - rank);
  const PivotedQr square = pivoted_qr(split.r.topRows(rank).transpose(), rank);
  solver_ = times(times_transposed(square.q, inverse(square.r)), directions.topRows(rank));
}

Matrix Elimination::Group::excess(const Matrix& coef) const {
  return times_transposed(y - times_transposed(z, coef), map).rowwise() - values.transpose();
}

Matrix Elimination::settle(Matrix coef) const {
  for (int twice = 0; twice < 2 && !groups_.empty(); ++twice) {
    Matrix sides(1, solver_.rows());
    for (const Group& group : groups_) {
      const Matrix side = transposed_times(group.excess(coef), group.qr.q);
      std::copy_n(side.data(), side.size(), sides.data() + group.first_equation);
    }
    coef += unflattened(times(sides, solver_), coef.rows());
  }
  return coef;
}

Elimination::Misfit Elimination::misfit(const Matrix& coef) const {
  if (groups_.empty()) return {};
  Misfit found{.by_step = Matrix::Zero(table_.shape().steps, coef.rows())};
  for (const Group& group : groups_) {
    const Matrix excess = group.excess(coef);
    found.squares += excess.squaredNorm();
    found.largest = std::max(found.largest, excess.cwiseAbs().maxCoeff());
    const Matrix lifted = times(excess, group.map);
    for (Index row = 0; row < lifted.rows(); ++row)
      found.by_step.row(group.steps[row]) += lifted.row(row);
  }
  return found;
}

void Elimination::balance(Matrix& dual) const {
  if (groups_.empty()) return;
  const auto [steps, p, n] = table_.shape();
  Matrix pull = Matrix::Zero(n, p);
  for (Index step = 0; step < steps; ++step) {
    for (Index j = 0; j < p; ++j) pull.col(j) += table_.at(step, j) * dual.row(step).transpose();
  }
  const Matrix multipliers = times_transposed(flattened(pull), solver_);
  for (const Group& group : groups_) {
    const Eigen::Map<const Matrix> own(multipliers.data() + group.first_equation, group.map.rows(),
                                       group.qr.r.rows());
    const Matrix lifted = times(times_transposed(group.qr.q, own), group.map);
    for (Index row = 0; row < lifted.rows(); ++row) dual.row(group.steps[row]) -= lifted.row(row);
  }
}

}  // namespace robsid
