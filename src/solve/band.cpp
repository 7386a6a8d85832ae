// Portnoy and Koenker's reduction for one target. The residuals outside a band are added up with
// their signs into one step. By the triangle inequality the reduced problem is a lower bound
// everywhere, and it is exact wherever those signs hold.

#include <algorithm>
#include <cmath>
#include <memory>

#include "kernels/portable_pass.hpp"
#include "kernels/step_table.hpp"
#include "solve/dual_point.hpp"
#include "solve/stages.hpp"

namespace robsid {
namespace {

/// Keeps z and r of the steps inside the band, and sums sign(r) z and |r| over the others.
class BandPass final : public Pass {
 public:
  BandPass(const Matrix& coef, double limit, Index most_kept, Index steps)
      : coef_(coef), limit_(limit), most_kept_(most_kept), steps_(steps) {}

  [[nodiscard]] Totals start(const Shape& shape) const override {
    return {.sums = std::vector<double>(shape.regressors + 2)};
  }

  void describe(Writer& out) const override {
    describe_as<BandPass>(out, coef_, limit_, most_kept_, steps_);
  }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const Index p = reader.shape().regressors;
    // Each stretch may keep a few times its share.
    const Index most_values =
        (p + 1) *
        std::min(most_kept_, kBlock + 4 * most_kept_ * blocks.size() / block_count(steps_));
    Panel panel(2);
    double* residuals = panel.line(0);
    double* signs = panel.line(1);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernels().residual(residuals, block.y, coef_.data(), 1, block.z, p, block.width);
      write_signs(signs, residuals, limit_, block.width);
      kernels().cross(totals.sums.data(), signs, 1, block.z, p, block.width);
      kernels().cross(&totals.sums[p], signs, 1, residuals, 1, block.width);
      for (Index t = 0; t < block.count; ++t) {
        if (signs[t] != 0) continue;
        totals.sums[p + 1] += 1;
        if (std::ssize(totals.kept) >= most_values) continue;
        for (Index j = 0; j < p; ++j) totals.kept.push_back(block.z[j * kBlock + t]);
        totals.kept.push_back(residuals[t]);
      }
    }
  }

  /// The sign of each residual outside the band, and zero inside.
  static void write_signs(double* signs, const double* residuals, double limit, Index count) {
#pragma omp simd
    for (Index t = 0; t < count; ++t)
      signs[t] = (residuals[t] > limit ? 1.0 : 0.0) - (residuals[t] < -limit ? 1.0 : 0.0);
  }

 private:
  const Matrix& coef_;
  double limit_;
  Index most_kept_;
  Index steps_;  // of the whole log
};

/// Writes the sign of every step, zero inside the band.
class SignPass final : public Pass {
 public:
  SignPass(const Matrix& coef, double limit, Matrix& signs)
      : coef_(coef), limit_(limit), signs_(signs) {}

  [[nodiscard]] Totals start(const Shape& /*shape*/) const override { return {}; }

  void run(BlockReader& reader, Range blocks, Totals& /*totals*/) const override {
    Panel residuals(1);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernels().residual(residuals.data(), block.y, coef_.data(), 1, block.z, coef_.cols(),
                         block.width);
      BandPass::write_signs(&signs_(block.first, 0), residuals.data(), limit_, block.count);
    }
  }

 private:
  const Matrix& coef_;
  double limit_;
  Matrix& signs_;
};

/// The band's steps and then the summed one, with the residuals as the target.
std::shared_ptr<const StepTable> reduced_steps(const Totals& totals, Index count, Index p) {
  auto table = std::make_shared<StepTable>(Shape{count + 1, p, 1});
  for (Index step = 0; step <= count; ++step) {
    const double* values = step < count ? &totals.kept[step * (p + 1)] : totals.sums.data();
    for (Index column = 0; column <= p; ++column) table->at(step, column) = values[column];
    table->at(step, p + 1) = 0;
  }
  return table;
}

/// The summed step hands its multiplier on to its members, each with its sign.
Matrix spread_dual(const View& view, const Matrix& coef, double limit, const Matrix& reduced,
                   Context& context) {
  Matrix dual(view.shape().steps, 1);
  view.run(SignPass(coef, limit, dual), context);
  Index next = 0;
  for (Index step = 0; step < dual.rows(); ++step) {
    double& value = dual(step, 0);
    value = value == 0 ? reduced(next++, 0) : value * reduced(reduced.rows() - 1, 0);
  }
  return dual;
}

}  // namespace

void solve_band(Search& search, const Matrix& coef, double limit, Index wanted) {
  constexpr Index kValuesPerStep = 16;  // beside its regressors
  const auto [steps, p, n] = search.shape();
  const Index most = std::min(4 * wanted, kMostSelectedValues / (3 * p + kValuesPerStep));
  if (wanted > most) return;
  Context& context = search.context();
  const Totals totals = search.problem().view().run(BandPass(coef, limit, most, steps), context);
  const auto count = static_cast<Index>(totals.sums[p + 1]);
  if (count < 2 * p || count > most || count * (p + 1) != std::ssize(totals.kept)) return;

  const std::shared_ptr<const StepTable> table = reduced_steps(totals, count, p);
  Conditioning conditioning =
      condition(*table, {.centre = Vector::Zero(p + 1), .scale = Vector::Ones(p + 1)}, context);
  if (!conditioning.redundant.empty()) return;
  conditioning.least_squares.setZero();
  const auto reduced =
      std::make_shared<Search>(Problem(*table, std::move(conditioning), context),
                               Stopping{.tolerance = search.stopping().tolerance / 2}, context);
  run_interior_point(*reduced, limit / 4);
  search.offer_bound(reduced->lower_bound(), [&] {
    return [table, reduced, coef, limit](const View& view, Context& later) {
      return spread_dual(view, coef, limit,
                         feasible_dual(reduced->problem(), reduced->dual(), later), later);
    };
  });
  search.evaluate({coef + reduced->problem().original(reduced->coef()), search.least_smoothing()});
}

}  // namespace robsid
