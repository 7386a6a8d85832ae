#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "kernels/step_table.hpp"
#include "solve/conditioning.hpp"

namespace robsid {
namespace {

/// A value of each column from the thick of its values: a constant column becomes exactly zero.
Vector typical_values(const Source& source, Context& context) {
  constexpr Index kSamples = 9;
  const StepTable sample =
      source.select(spread_steps(source.shape().steps, kSamples, 1), {}, context);
  const auto [count, p, n] = sample.shape();
  Vector typical(p + n);
  std::vector<double> values(count);
  for (Index column = 0; column < p + n; ++column) {
    for (Index step = 0; step < count; ++step) values[step] = sample.at(step, column);
    std::ranges::sort(values);
    typical[column] = values[count / 2];
  }
  return typical;
}

double scale_for(double magnitude) {
  constexpr int kMostExponent = 1000;
  if (magnitude == 0) return 1;
  return std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -kMostExponent, kMostExponent));
}

}  // namespace

Frame standard_frame(const Source& source, bool shared_target_scale, Context& context) {
  constexpr double kSafeToSubtract = 1e300;
  const auto [steps, p, n] = source.shape();
  Vector magnitudes = source.magnitudes();
  Frame frame{.centre = Vector::Zero(p + n)};
  if (source.has_intercept() && magnitudes.maxCoeff() < kSafeToSubtract) {
    frame.centre = typical_values(source, context);
    frame.centre[p - 1] = 0;
  }
  if (shared_target_scale) magnitudes.tail(n).setConstant(magnitudes.tail(n).maxCoeff());
  frame.scale = magnitudes.unaryExpr(&scale_for);
  return frame;
}

Matrix standard_coefficients(const Source& source, const Frame& frame, const Matrix& coef) {
  Matrix shown = frame.basis ? times(coef, *frame.basis) : coef;
  if (!frame.regressors) return shown;
  Matrix all = Matrix::Zero(coef.rows(), source.shape().regressors);
  Index next = 0;
  for (const Range& columns : *frame.regressors) {
    all.middleCols(columns.begin, columns.size()) = shown.middleCols(next, columns.size());
    next += columns.size();
  }
  return all;
}

Matrix original_coefficients(const Source& source, const Frame& frame, const Matrix& coef) {
  Matrix original = standard_coefficients(source, frame, coef);
  const Index p = original.cols();
  for (Index row = 0; row < original.rows(); ++row) {
    const Index target = p + frame.target.value_or(row);
    auto values = original.row(row);
    values = values.cwiseProduct(frame.scale.head(p).transpose()) / frame.scale[target];
    if (source.has_intercept())
      values[p - 1] += frame.centre[target] - values.dot(frame.centre.head(p));
  }
  require(!original.array().isInf().any(),
          "a coefficient is too large for a double; the units of the columns differ by too much");
  return original;
}

}  // namespace robsid
