#include "solve/trimmed_moments.hpp"

#include <cmath>

#include "core/linalg.hpp"
#include "kernels/portable_pass.hpp"

namespace robsid {
namespace {

class TrimmedPass final : public Pass {
 public:
  static constexpr Index kScalars = 3;

  TrimmedPass(const Matrix& coef, double limit) : coef_(coef), limit_(limit) {}

  [[nodiscard]] Totals start(const Shape& shape) const override {
    const auto [steps, p, n] = shape;
    return {.sums = std::vector<double>(kScalars + n * p + (std::isinf(limit_) ? n : p * p))};
  }

  void describe(Writer& out) const override { describe_as<TrimmedPass>(out, coef_, limit_); }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const Kernels& kernel = kernels();
    const auto [steps, p, n] = reader.shape();
    Parts parts(totals.sums.data());
    double* scalars = parts.take(kScalars);
    double* cross = parts.take(n * p);
    double* rest = parts.take(0);
    Panel panel(2 + n + p);
    double* squares = panel.line(0);
    double* inside = panel.line(1);
    double* residuals = panel.line(2);
    double* kept = panel.line(2 + n);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernel.residual(residuals, block.y, coef_.data(), n, block.z, p, block.width);
      kernel.dots(squares, residuals, residuals, n, block.width);
      const TrimmedSums found =
          kernel.trim(inside, squares, limit_ * limit_, block.count, block.width);
      scalars[0] += found.norms;
      scalars[1] += found.count;
      scalars[2] += found.squares;
      if (std::isinf(limit_)) {
        kernel.cross(cross, residuals, n, block.z, p, block.width);
        for (Index j = 0; j < n; ++j)
          kernel.cross(rest + j, residuals + j * kBlock, 1, residuals + j * kBlock, 1, block.width);
      } else {
        kernel.scale(kept, block.z, p, inside, block.width);
        kernel.cross(cross, residuals, n, kept, p, block.width);
        kernel.gram(rest, kept, kept, p, block.width);
      }
    }
  }

 private:
  const Matrix& coef_;
  double limit_;
};

}  // namespace

TrimmedMoments measure_trimmed(const View& view, const Matrix& coef, double limit,
                               Context& context) {
  const auto [steps, p, n] = view.shape();
  const Totals totals = view.run(TrimmedPass(coef, limit), context);
  Parts parts(totals.sums.data());
  const double* scalars = parts.take(TrimmedPass::kScalars);
  TrimmedMoments moments{{scalars[0], scalars[1], scalars[2]}};
  moments.cross = Eigen::Map<const Matrix>(parts.take(n * p), n, p);
  if (std::isinf(limit)) {
    moments.target_squares = Eigen::Map<const Vector>(parts.take(n), n);
  } else {
    moments.gram = symmetric_from_lower(parts.take(p * p), p);
  }
  return moments;
}

}  // namespace robsid
