#include "solve/interior/interior_point.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "kernels/inline_pass.hpp"

namespace robsid {
namespace {

Matrix as_coefficients(const double* values, const Shape& shape) {
  return Eigen::Map<const Matrix>(values, shape.targets, shape.regressors);
}

/// Adds the sum of g z' to `sums`, for the g that `write` adds to the zeroed `lines`.
template <class Write>
void add_pull(double* sums, const Shape& shape, const Block& block, Panel& lines,
              const Write& write) {
  std::fill_n(lines.data(), shape.targets * kBlock, 0.0);
  write(lines.data());
  kernels().cross(sums, lines.data(), shape.targets, block.z, shape.regressors, block.width);
}

double step_length(double ratio) { return 1 / std::max(1.0, ratio); }

}  // namespace

InteriorPoint::InteriorPoint(const StepTable& table, std::vector<std::unique_ptr<Cones>> cones,
                             std::optional<Matrix> freedom, Start start, Context& context)
    : table_(table),
      shape_(table.shape()),
      cones_(std::move(cones)),
      freedom_(std::move(freedom)),
      context_(context),
      coef_(std::move(start.coef)),
      residuals_(shape_.steps, shape_.targets) {
  linearise([&](Cones& cones, const ConeBlock& block) {
    cones.start(block, start.level, start.typical);
  });
}

ConeBlock InteriorPoint::cone_block(const Block& block) {
  const Index index = block.first / kBlock;
  return {index, block.count, block.width, residuals_.line(index, 0)};
}

Matrix InteriorPoint::dual(std::size_t first_cones) {
  Matrix dual(shape_.steps, shape_.targets);
  Matrix lines(shape_.targets, kBlock);
  for (Index index = 0; index < table_.blocks(); ++index) {
    const Block block = table_.block(index);
    lines.setZero();
    for (std::size_t k = first_cones; k < cones_.size(); ++k)
      cones_[k]->add_multipliers(cone_block(block), lines.data());
    dual.middleRows(block.first, block.count) = lines.leftCols(block.count).transpose();
  }
  return dual;
}

bool InteriorPoint::advance(double enough) {
  constexpr int kMostRoundsAtFloor = 12;
  if (measures_.products < 2 * enough && ++rounds_at_floor_ > kMostRoundsAtFloor) return false;
  const std::optional<Matrix> factor = factorise_within(freedom_, hessian_);
  if (!factor) return false;

  const DirectionMeasures predicted = follow(*factor, predicted_force_).measures;
  double primal = step_length(predicted.primal_ratio);
  double dual = step_length(predicted.dual_ratio);
  const double left =
      1 + (primal * predicted.primal + dual * predicted.dual + primal * dual * predicted.both) /
              measures_.products;
  const double centring = std::pow(std::clamp(left, 0.0, 1.0), 3);

  const Direction corrected = follow(
      *factor, corrected_force(std::max(centring * measures_.products, enough) / measures_.degree));
  primal = step_length(corrected.measures.primal_ratio);
  dual = step_length(corrected.measures.dual_ratio);
  if (!std::isfinite(corrected.step.sum() + corrected.measures.both)) return false;
  coef_ += primal * corrected.step;
  linearise([&](Cones& cones, const ConeBlock& block) { cones.advance(block, primal, dual); });
  return true;
}

void InteriorPoint::linearise(const std::function<void(Cones&, const ConeBlock&)>& update) {
  constexpr Index kScalars = 5;
  const Index n = shape_.targets;
  const Index unknowns = n * shape_.regressors;
  const auto visit = [&](Range blocks, Totals& totals) {
    double* sums = totals.sums.data();
    HessianSum hessian(shape_);
    Panel lines(n);
    ConeMeasures found;
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = table_.block(index);
      const ConeBlock at = cone_block(block);
      kernels().residual(residuals_.line(index, 0), block.y, coef_.data(), n, block.z,
                         shape_.regressors, block.width);
      sums[4] += Eigen::Map<const Vector>(at.residuals, n * kBlock).squaredNorm();
      hessian.clear();
      for (const auto& cones : cones_) {
        update(*cones, at);
        cones->linearise(at, hessian, found);
      }
      add_pull(sums + kScalars, shape_, block, lines, [&](double* dual) {
        for (const auto& cones : cones_) cones->add_multipliers(at, dual);
      });
      add_pull(sums + kScalars + unknowns, shape_, block, lines, [&](double* force) {
        for (const auto& cones : cones_) cones->predict(at, force);
      });
      hessian.add(sums + kScalars + 2 * unknowns, block);
    }
    std::ranges::copy(
        std::array{found.objective, found.dual_objective, found.products, found.degree}, sums);
    totals.maxima[0] = found.violation;
  };
  const Totals totals =
      run_inline(table_, kScalars + 2 * unknowns + HessianSum::size(shape_), 1, visit, context_);
  const double* sums = totals.sums.data();
  measures_ = {{sums[0], sums[1], sums[2], sums[3], totals.maxima[0]},
               sums[4],
               allowed_part(as_coefficients(sums + kScalars, shape_))};
  predicted_force_ = as_coefficients(sums + kScalars + unknowns, shape_);
  hessian_ = HessianSum::matrix(sums + kScalars + 2 * unknowns, shape_);
}

Matrix InteriorPoint::corrected_force(double level) {
  const auto visit = [&](Range blocks, Totals& totals) {
    Panel lines(shape_.targets);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = table_.block(index);
      add_pull(totals.sums.data(), shape_, block, lines, [&](double* force) {
        for (const auto& cones : cones_) cones->correct(cone_block(block), level, force);
      });
    }
  };
  return as_coefficients(run_inline(table_, coef_.size(), 0, visit, context_).sums.data(), shape_);
}

InteriorPoint::Direction InteriorPoint::follow(const Matrix& factor, const Matrix& force) {
  const Matrix against = -solve_within(freedom_, factor, force);
  const auto visit = [&](Range blocks, Totals& totals) {
    Panel moves(shape_.targets);
    DirectionMeasures found;
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = table_.block(index);
      kernels().multiply(moves.data(), against.data(), shape_.targets, block.z, shape_.regressors,
                         block.width);
      for (const auto& cones : cones_) cones->direct(cone_block(block), moves.data(), found);
    }
    totals.sums = {found.primal, found.dual, found.both};
    totals.maxima = {found.primal_ratio, found.dual_ratio};
  };
  const auto [sums, maxima, kept] = run_inline(table_, 3, 2, visit, context_);
  return {-against, {sums[0], sums[1], sums[2], maxima[0], maxima[1]}};
}

Matrix InteriorPoint::allowed_part(const Matrix& change) const {
  if (!freedom_) return change;
  return unflattened(times(times_transposed(flattened(change), *freedom_), *freedom_),
                     change.rows());
}

}  // namespace robsid
