#include "solve/moments.hpp"

#include "core/linalg.hpp"
#include "kernels/portable_pass.hpp"

namespace robsid {
namespace {

class MomentPass final : public Pass {
 public:
  [[nodiscard]] Totals start(const Shape& shape) const override {
    return {.sums =
                std::vector<double>((shape.regressors + shape.targets) * (shape.regressors + 1))};
  }

  void describe(Writer& out) const override { describe_as<MomentPass>(out); }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const Kernels& kernel = kernels();
    const auto [steps, p, n] = reader.shape();
    Parts parts(totals.sums.data());
    double* gram = parts.take(p * p);
    double* cross = parts.take(n * p);
    double* absolute = parts.take(p + n);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      kernel.gram(gram, block.z, block.z, p, block.width);
      kernel.cross(cross, block.y, n, block.z, p, block.width);
      kernel.absolute_sums(absolute, block.z, p, block.width);
      kernel.absolute_sums(absolute + p, block.y, n, block.width);
    }
  }
};

}  // namespace

Moments measure_moments(const Source& source, const Frame& frame, Context& context) {
  const auto [steps, p, n] = frame.apply(source.shape());
  const Totals totals = source.run(MomentPass(), frame, context);
  Parts parts(totals.sums.data());
  return {.gram = symmetric_from_lower(parts.take(p * p), p),
          .cross = Eigen::Map<const Matrix>(parts.take(n * p), n, p),
          .absolute_sums = Eigen::Map<const Vector>(parts.take(p + n), p + n)};
}

}  // namespace robsid
