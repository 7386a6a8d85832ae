#include <cmath>

#include "kernels/signal_source.hpp"
#include "robsid/fit.hpp"

namespace robsid {
namespace {

class DisturbancePass final : public Pass {
 public:
  DisturbancePass(const Matrix& coef, Matrix& by_row) : coef_(coef), by_row_(by_row) {}

  [[nodiscard]] Totals start(const Shape& /*shape*/) const override { return {}; }

  void run(BlockReader& reader, Range blocks, Totals& /*totals*/) const override {
    const auto [steps, p, n] = reader.shape();
    Matrix lines(n, kBlock);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernels().residual(lines.data(), block.y, coef_.data(), n, block.z, p, block.width);
      for (Index t = 0; t < block.count; ++t)
        by_row_.row(static_cast<Index>(block.rows[t])) = lines.col(t);
    }
  }

 private:
  const Matrix& coef_;
  Matrix& by_row_;
};

}  // namespace

Matrix disturbances(const Fit& fit, int threads) {
  return disturbances(fit, {0, fit.dataset.signals.rows()}, threads);
}

Matrix disturbances(const Fit& fit, Range rows, int threads) {
  const Structure& structure = fit.model.structure;
  const Index lead = std::min(rows.begin, history(structure));
  const Dataset window = slice_readings(fit.dataset, {rows.begin - lead, rows.end});
  const UsableSteps steps = usable_steps(window, structure);
  Matrix by_row(rows.size(), fit.model.A.rows());
  Index next = 0;
  for (const Range& stretch : steps.rows) {
    by_row.middleRows(next, stretch.begin - lead - next).setConstant(NAN);
    next = stretch.end - lead;
  }
  by_row.bottomRows(by_row.rows() - next).setConstant(NAN);
  Context context(threads);
  const Matrix coef = coefficients(fit.model);
  SignalSource(window, structure, steps.rows, -lead)
      .run(DisturbancePass(coef, by_row), {}, context);
  return by_row;
}

}  // namespace robsid
