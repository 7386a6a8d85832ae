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
  const Structure& structure = fit.model.structure;
  const UsableSteps steps = usable_steps(fit.dataset, structure);
  Matrix by_row(fit.dataset.signals.rows(), fit.model.A.rows());
  Index next = 0;
  for (const Range& rows : steps.rows) {
    by_row.middleRows(next, rows.begin - next).setConstant(NAN);
    next = rows.end;
  }
  by_row.bottomRows(by_row.rows() - next).setConstant(NAN);
  Context context(threads);
  const Matrix coef = coefficients(fit.model);
  SignalSource(fit.dataset, structure, steps.rows).run(DisturbancePass(coef, by_row), {}, context);
  return by_row;
}

}  // namespace robsid
