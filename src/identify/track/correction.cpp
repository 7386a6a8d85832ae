#include "identify/track/correction.hpp"

#include <utility>

#include "core/linalg.hpp"

namespace robsid {

Correction::Correction(Model fitted)
    : fitted_(std::move(fitted)),
      coef_(coefficients(fitted_)),
      whitener_(fitted_.detector.value_or(Detector()).leverage),
      centre_(fitted_.detector.value_or(Detector()).centre),
      regressors_(fitted_),
      gram_(Matrix::Zero(whitener_.rows(), whitener_.rows())),
      cross_(Matrix::Zero(coef_.rows(), whitener_.rows())),
      usual_cross_(cross_) {}

void Correction::load(const RowBuffer& buffer, Index row) {
  const Vector& regressors =
      regressors_.gather([&](Tap tap) { return buffer.row(row - tap.back).data(); });
  residual_ = Eigen::Map<const Vector>(buffer.row(row).data(), coef_.rows()) -
              coef_.lazyProduct(regressors);
  white_ = whitener_.lazyProduct(regressors - centre_);
}

double Correction::leverage(const RowBuffer& buffer, Index row) {
  load(buffer, row);
  return white_.squaredNorm();
}

void Correction::add(const RowBuffer& buffer, Index row, double weight) {
  load(buffer, row);
  for (Index i = 0; i < gram_.rows(); ++i)
    gram_.row(i).head(i + 1) += (weight * white_[i]) * white_.head(i + 1).transpose();
  for (Index i = 0; i < cross_.rows(); ++i)
    cross_.row(i) += (weight * residual_[i]) * white_.transpose();
  count_ += weight;
}

void Correction::settle() { usual_cross_ = cross_ / std::max(count_, 1.0); }

Model Correction::model() const {
  // The whitened Gram matrix starts near the identity. This much of that holds a direction still
  // once the last step that excited it has left.
  constexpr double kPrior = 1e-6;
  const std::optional<Matrix> factor =
      ridged_cholesky(gram_ + kPrior * Matrix::Identity(gram_.rows(), gram_.rows()));
  if (!factor) return fitted_;
  const Matrix change = times(cholesky_solve(*factor, cross_ - count_ * usual_cross_), whitener_);
  Model model = fitted_;
  model.A += change.leftCols(model.A.cols());
  model.B += change.middleCols(model.A.cols(), model.B.cols());
  if (model.structure.offset) model.offset += change.rightCols(1) - change.lazyProduct(centre_);
  return model;
}

}  // namespace robsid
