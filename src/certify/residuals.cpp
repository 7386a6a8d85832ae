#include "certify/residuals.hpp"

#include "certify/whitened.hpp"

namespace robsid {

Vector Residuals::misfit() const {
  Vector misfit = Vector::Zero(values.rows());
  for (Index col = 0; col < values.cols(); ++col) {
    // The coefficients' own rounding comes from the large steps, and shows in the small ones.
    const double large = ranked_value(error.col(col), error.rows() * 19 / 20);
    misfit = misfit.array().max(values.col(col).array().abs() / (error.col(col).array() + large));
  }
  return misfit;
}

Residuals residuals_of(const Tall& z, const Tall& y, const Matrix& coef, Context& context) {
  Residuals residuals{mapped(z, coef, context), mapped_sizes(z, coef.cwiseAbs(), context)};
  residuals.values = y - residuals.values;
  residuals.error = rounding(z.cols()) * (residuals.error + y.cwiseAbs()).array() + kNoUnderflow;
  return residuals;
}

}  // namespace robsid
