#include "solve/smoothed_norms.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "kernels/portable_pass.hpp"
#include "solve/hessian.hpp"
#include "solve/size_histogram.hpp"

namespace robsid {

ROBSID_WIRE(SmoothedPoint, coef, smoothing, step)

namespace {

/// Turns blocks into their g.
class DualMaker {
 public:
  DualMaker(const Shape& shape, const SmoothedPoint& point)
      : p_(shape.regressors), n_(shape.targets), point_(point), panel_(2 * n_ + 3) {}

  double* g() { return panel_.line(3); }
  double* weights() { return panel_.line(0); }
  double* squares() { return panel_.line(1); }

  NormSums make(const Block& block) {
    kernel_.residual(g(), block.y, point_.coef.data(), n_, block.z, p_, block.width);
    kernel_.dots(squares(), g(), g(), n_, block.width);
    NormSums sums = kernel_.reweigh(weights(), squares(), point_.smoothing, block.count);
    std::fill(weights() + block.count, weights() + block.width, 0.0);
    if (point_.step.size() == 0) {
      kernel_.scale(g(), g(), n_, weights(), block.width);
    } else {
      sums.aligned = continue_along_step(block);
    }
    return sums;
  }

 private:
  /// Turns r into (r (1 + <r, v> / omega^2) - v) / omega, where v = step z. Returns the sum of <g,
  /// r>.
  double continue_along_step(const Block& block) {
    double* along = panel_.line(2);
    double* moves = panel_.line(3 + n_);
    kernel_.multiply(moves, point_.step.data(), n_, block.z, p_, block.width);
    kernel_.dots(along, g(), moves, n_, block.width);
    double* weight = weights();
    const double* square = squares();
    double aligned = 0;
#pragma omp simd reduction(+ : aligned)
    for (Index t = 0; t < block.width; ++t) {
      const double stretch = weight[t] * (1 + along[t] * weight[t] * weight[t]);
      aligned += stretch * square[t] - weight[t] * along[t];
      along[t] = stretch;
      weight[t] = -weight[t];
    }
    kernel_.scale(g(), g(), n_, along, block.width);
    kernel_.add_scaled(g(), moves, n_, weight, block.width);
    return aligned;
  }

  const Kernels& kernel_ = kernels();
  Index p_;
  Index n_;
  const SmoothedPoint& point_;
  Panel panel_;
};

/// Where each result lies among a pass's sums.
struct SmoothedLayout {
  static constexpr Index kScalars = 5;

  SmoothedLayout(const Shape& shape, const SmoothedRequest& request) {
    const auto [steps, p, n] = shape;
    drift = pull + n * p;
    histogram = drift + (request.drift ? n * p : 0);
    curvature = histogram + (request.quantile ? SizeHistogram::kBins : 0);
    size = curvature + (request.curvature == Curvature::kMajorant ? p * p : 0) +
           (request.curvature == Curvature::kHessian ? HessianSum::size(shape) : 0);
  }

  Index pull = kScalars;
  Index drift;
  Index histogram;
  Index curvature;
  Index size;
};

class SmoothedPass final : public Pass {
 public:
  SmoothedPass(const SmoothedPoint& point, const SmoothedRequest& request)
      : point_(point), request_(request) {}

  [[nodiscard]] Totals start(const Shape& shape) const override {
    return {.sums = std::vector<double>(SmoothedLayout(shape, request_).size), .maxima = {0}};
  }

  void describe(Writer& out) const override { describe_as<SmoothedPass>(out, point_, request_); }

  void run(BlockReader& reader, Range blocks, Totals& totals) const override {
    const Kernels& kernel = kernels();
    const Shape shape = reader.shape();
    const auto [steps, p, n] = shape;
    const SmoothedLayout at(shape, request_);
    double* sums = totals.sums.data();
    DualMaker maker(shape, point_);
    Panel scaled(std::max(p, n));
    std::optional<HessianSum> hessian;
    if (request_.curvature == Curvature::kHessian) hessian.emplace(shape);

    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      const Index width = block.width;
      const NormSums found = maker.make(block);
      Index slot = 0;
      for (const double sum :
           {found.norms, found.smoothed, found.weights, found.aligned, found.squares})
        sums[slot++] += sum;
      kernel.cross(sums + at.pull, maker.g(), n, block.z, p, width);
      if (point_.step.size() > 0) {
        kernel.dots(scaled.data(), maker.g(), maker.g(), n, width);
        totals.maxima[0] = std::max(totals.maxima[0], kernel.largest(scaled.data(), block.count));
      }
      if (request_.quantile)
        SizeHistogram::add(sums + at.histogram, maker.squares(), block.count, steps);
      if (request_.drift) {
        kernel.scale(scaled.data(), maker.g(), n, maker.weights(), width);
        kernel.scale(scaled.data(), scaled.data(), n, maker.weights(), width);
        kernel.cross(sums + at.drift, scaled.data(), n, block.z, p, width);
      }
      if (request_.curvature == Curvature::kMajorant) {
        kernel.scale(scaled.data(), block.z, p, maker.weights(), width);
        kernel.gram(sums + at.curvature, scaled.data(), block.z, p, width);
      }
      if (hessian) add_hessian(*hessian, maker, block, n, sums + at.curvature);
    }
  }

 private:
  /// Each step's own Hessian is (I - g g') / omega.
  static void add_hessian(HessianSum& hessian, DualMaker& maker, const Block& block, Index n,
                          double* sums) {
    const double* weights = maker.weights();
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j <= i; ++j) {
        double* entry = hessian.entry(i, j);
        const double* left = maker.g() + i * kBlock;
        const double* right = maker.g() + j * kBlock;
        const double identity = i == j ? 1 : 0;
#pragma omp simd
        for (Index t = 0; t < block.width; ++t)
          entry[t] = weights[t] * (identity - left[t] * right[t]);
      }
    }
    hessian.add(sums, block);
  }

  const SmoothedPoint& point_;
  SmoothedRequest request_;
};

class SmoothedDualPass final : public Pass {
 public:
  SmoothedDualPass(const SmoothedPoint& point, Matrix& dual) : point_(point), dual_(dual) {}

  [[nodiscard]] Totals start(const Shape& /*shape*/) const override { return {}; }

  void run(BlockReader& reader, Range blocks, Totals& /*totals*/) const override {
    DualMaker maker(reader.shape(), point_);
    for (Index index = blocks.begin; index < blocks.end; ++index) {
      const Block block = reader.read(index);
      maker.make(block);
      const Eigen::Map<const Matrix> lines(maker.g(), dual_.cols(), kBlock);
      dual_.middleRows(block.first, block.count) = lines.leftCols(block.count).transpose();
    }
  }

 private:
  const SmoothedPoint& point_;
  Matrix& dual_;
};

}  // namespace

SmoothedSums evaluate(const View& view, const SmoothedPoint& point, const SmoothedRequest& request,
                      Context& context) {
  const auto [steps, p, n] = view.shape();
  const Totals totals = view.run(SmoothedPass(point, request), context);
  const SmoothedLayout at(view.shape(), request);
  const double* sums = totals.sums.data();
  SmoothedSums result{{sums[0], sums[1], sums[2], sums[3], sums[4]}};
  result.pull = Eigen::Map<const Matrix>(sums + at.pull, n, p);
  if (point.step.size() > 0) result.peak = std::sqrt(totals.maxima[0]);
  if (request.drift)
    result.drift = -point.smoothing * Eigen::Map<const Matrix>(sums + at.drift, n, p);
  if (request.quantile) result.lower_third = SizeHistogram::quantile(sums + at.histogram, 1.0 / 3);
  if (request.curvature == Curvature::kMajorant)
    result.curvature = symmetric_from_lower(sums + at.curvature, p);
  if (request.curvature == Curvature::kHessian)
    result.curvature = HessianSum::matrix(sums + at.curvature, view.shape());
  return result;
}

Matrix smoothed_dual(const View& view, const SmoothedPoint& point, Context& context) {
  Matrix dual(view.shape().steps, view.shape().targets);
  view.run(SmoothedDualPass(point, dual), context);
  return dual;
}

}  // namespace robsid
