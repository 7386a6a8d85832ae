#include "solve/constrained/free_coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/linalg.hpp"
#include "solve/constrained/restrictions.hpp"
#include "solve/moments.hpp"
#include "solve/trimmed_moments.hpp"

namespace robsid {
namespace {

/// Sums z w', where w are the regressors of the same steps in a table.
class LoadingPass final : public Pass {
 public:
  explicit LoadingPass(const StepTable& table) : table_(table) {}

  [[nodiscard]] Totals start(const Shape& shape) const override {
    return {.sums = std::vector<double>(shape.regressors * table_.shape().regressors)};
  }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernels().cross(totals.sums.data(), block.z, reader.shape().regressors, table_.block(index).z,
                      table_.shape().regressors, block.width);
    }
  }

 private:
  const StepTable& table_;
};

Frame without_basis(const Frame& frame) { return {.centre = frame.centre, .scale = frame.scale}; }

}  // namespace

FreeCoefficients::FreeCoefficients(const Source& source, Matrix known, bool shared_target_scale,
                                   Context& context)
    : source_(source),
      known_(std::move(known)),
      problem_(prepare(shared_target_scale, context)),
      table_(problem_.view().select(std::vector<Range>{{0, source.shape().steps}}, context)) {
  if (known_.size() == 0) return;
  const Totals totals =
      source.run(LoadingPass(table_), without_basis(problem_.view().frame()), context);
  const Eigen::Map<const Matrix> cross(totals.sums.data(), known_.cols(),
                                       table_.shape().regressors);
  loadings_ = cholesky_solve(
      ridged_cholesky(measure_moments(table_, {}, context).gram).value_or(Matrix()), cross);
  for (Index target = 0; target < known_.rows(); ++target) rows_.push_back(confine(target));
}

Problem FreeCoefficients::prepare(bool shared_target_scale, Context& context) {
  Frame frame = standard_frame(source_, shared_target_scale, context);
  // Centring would mix the other coefficients into a known intercept.
  if (source_.has_intercept() && known_.size() > 0 && !known_.rightCols(1).array().isNaN().all())
    frame.centre.setZero();
  const Problem conditioned(source_, condition(source_, std::move(frame), context), context);
  Matrix coef = conditioned.conditioning().least_squares;
  Problem white = conditioned.whitened(coef, context);
  const Matrix& basis = white.view().frame().basis.value_or(Matrix());
  magnification_ =
      std::max(1.0, basis.norm() * std::sqrt(static_cast<double>(source_.shape().steps)));
  return white;
}

FreeCoefficients::Row FreeCoefficients::confine(Index target) const {
  constexpr double kRoundingOfSize = 2e-13;
  const Index p = known_.cols();
  const Vector& scale = problem_.view().frame().scale;

  // The regressors that the data determine by themselves come first, the intercept before all.
  std::vector<Index> order(p);
  std::iota(order.begin(), order.end(), 0);
  if (source_.has_intercept()) std::ranges::rotate(order, order.end() - 1);
  const std::vector<Redundancy>& redundant = problem_.conditioning().redundant;
  std::ranges::stable_partition(order, [&](Index j) {
    return std::ranges::find(redundant, j, &Redundancy::column) == redundant.end();
  });

  Matrix known = Matrix::Zero(1, p);
  std::vector<Index> free;
  for (const Index j : order) {
    if (std::isnan(known_(target, j))) {
      free.push_back(j);
    } else {
      known(0, j) = known_(target, j) * scale[p + target] / scale[j];
    }
  }
  const double root_steps = std::sqrt(static_cast<double>(table_.shape().steps));
  const auto rounding = [&](Index /*row*/, const Matrix& combination) {
    return kRoundingOfSize / root_steps *
           combination.row(0).cwiseAbs().dot(problem_.conditioning().absolute_sums.head(p));
  };
  return {span_of_rows(loadings_, free, rounding), std::move(known)};
}

Matrix FreeCoefficients::least_squares(Context& context) const {
  const View view(table_, {}, context);
  Matrix coef = problem_.conditioning().least_squares;
  for (Index i = 0; i < std::ssize(rows_); ++i) coef.row(i) = times(rows_[i].known, loadings_);
  // The regressors are orthonormal to six digits at the least.
  for (int round = 0; round < 3; ++round) {
    Matrix step = measure_trimmed(view, coef, INFINITY, context).cross;
    for (Index i = 0; i < std::ssize(rows_); ++i)
      step.row(i) = times(times_transposed(step.row(i), rows_[i].basis), rows_[i].basis);
    coef += step;
  }
  return coef;
}

std::optional<Matrix> FreeCoefficients::freedom() const {
  if (rows_.empty()) return std::nullopt;
  const Index p = loadings_.cols();
  Index count = 0;
  for (const Row& row : rows_) count += row.basis.rows();
  Matrix freedom = Matrix::Zero(count, known_.rows() * p);
  count = 0;
  for (Index i = 0; i < known_.rows(); ++i) {
    freedom.block(count, i * p, rows_[i].basis.rows(), p) = rows_[i].basis;
    count += rows_[i].basis.rows();
  }
  return freedom;
}

Matrix FreeCoefficients::original(const Matrix& coef) const {
  if (rows_.empty()) return problem_.original(coef);
  Matrix standard(known_.rows(), known_.cols());
  for (Index i = 0; i < known_.rows(); ++i) {
    standard.row(i) = rows_[i].known;
    for (int twice = 0; twice < 2; ++twice) {
      const Matrix missing = coef.row(i) - times(standard.row(i), loadings_);
      standard.row(i) += times(times_transposed(missing, rows_[i].basis), rows_[i].combinations);
    }
  }
  const Matrix original =
      original_coefficients(source_, without_basis(problem_.view().frame()), standard);
  return known_.array().isNaN().select(original, known_);
}

std::vector<Redundancy> FreeCoefficients::redundant() const {
  std::vector<Redundancy> redundant = problem_.conditioning().redundant;
  std::erase_if(redundant, [&](const Redundancy& found) {
    return !rows_.empty() && std::ranges::all_of(rows_, [&](const Row& row) {
      return std::ranges::count(row.dependent, found.column) == 0;
    });
  });
  return redundant;
}

Regression least_squares_with_known(const Source& source, const Matrix& known, Context& context) {
  const FreeCoefficients free(source, known, false, context);
  const Matrix coef = free.least_squares(context);
  Regression result{.coef = free.original(coef), .iterations = 1, .redundant = free.redundant()};
  const Vector squares =
      measure_trimmed(View(free.table(), {}, context), coef, INFINITY, context).target_squares;
  for (Index j = 0; j < squares.size(); ++j)
    result.objective +=
        squares[j] / free.problem().target_scale(j) / free.problem().target_scale(j);
  result.lower_bound = result.objective;
  return result;
}

}  // namespace robsid
