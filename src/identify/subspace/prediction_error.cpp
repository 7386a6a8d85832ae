#include "identify/subspace/prediction_error.hpp"

#include <algorithm>
#include <cmath>

#include "identify/tuning.hpp"
#include "kernels/panel.hpp"

namespace robsid::subspace {

Vector error_variance(const Matrix& errors, const Matrix& seen, const Vector& floor) {
  constexpr double kDiverged = 1e30;
  constexpr int kRounds = 3;
  Vector variance(errors.rows());
  const Index width = padded_width(errors.cols());
  Matrix lines = Matrix::Zero(3, width);  // the errors, which are seen, and room for their weights
  for (Index row = 0; row < errors.rows(); ++row) {
    lines.row(0).head(errors.cols()) = errors.row(row).cwiseProduct(seen.row(row));
    lines.row(1).head(errors.cols()) = seen.row(row);
    const double cells = std::max(seen.row(row).sum(), 1.0);
    double scale = lines.row(0).squaredNorm() / cells + floor[row];
    for (int round = 0; round < kRounds; ++round) {
      const StudentSums sums = kernels().student(&lines(2, 0), &lines(0, 0), &lines(1, 0), scale,
                                                 tuning::kFreedom, width);
      scale = sums.squares / cells + floor[row];
    }
    variance[row] = scale < kDiverged ? scale : kDiverged;
  }
  return variance;
}

Vector row_weights(const Matrix& errors, const Matrix& seen, const Vector& floor) {
  const Vector scales = tuning::kFreedom * error_variance(errors, seen, floor);
  const Matrix sizes = scales.cwiseInverse().asDiagonal() * errors.cwiseAbs2().cwiseProduct(seen);
  return (1 + sizes.colwise().maxCoeff().array()).inverse();
}

double overdispersion(const Matrix& errors, const Matrix& seen) {
  const Index length = std::max<Index>(errors.cols() / tuning::kBatches, 1);
  double logs = 0;
  for (Index row = 0; row < errors.rows(); ++row) {
    const Eigen::ArrayXd kept = errors.row(row).cwiseProduct(seen.row(row));
    double batches = 0;
    for (Index first = 0; first < kept.size(); first += length) {
      batches += std::pow(kept.segment(first, std::min(length, kept.size() - first)).sum(), 2);
    }
    const double ratio = batches / kept.square().sum();
    if (ratio > 1) logs += std::log(ratio);
  }
  return std::exp(logs / static_cast<double>(errors.rows()));
}

void hold_unseen(Matrix& values, const Matrix& seen) {
  for (Index row = 0; row < values.rows(); ++row) {
    Index first = 0;
    double last = seen.row(row).maxCoeff(&first) > 0 ? values(row, first) : 0;
    for (Index col = 0; col < values.cols(); ++col) {
      if (seen(row, col) > 0) last = values(row, col);
      values(row, col) = last;
    }
  }
}

}  // namespace robsid::subspace
