#include "robsid/regress.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/require.hpp"
#include "core/transpose.hpp"
#include "kernels/signal_source.hpp"
#include "robsid/limits.hpp"
#include "solve/solve.hpp"

namespace robsid {
namespace {

void require_regression(const MatrixView& z, const MatrixView& y, const Vector& weights) {
  require(z.rows == y.rows, "z has {} rows, but y has {}; both need one row per step", z.rows,
          y.rows);
  require(z.rows > 0 && y.cols > 0, "y is {} by {}, but needs at least one row and one column",
          y.rows, y.cols);
  require(z.cols <= kMaxRegressors && y.cols <= kMaxColumns,
          "z has {} columns and y has {}, and the limits are {} and {}; rows are steps, so is one "
          "transposed?",
          z.cols, y.cols, kMaxRegressors, kMaxColumns);
  require(weights.size() == 0 || weights.size() == z.rows,
          "there are {} weights, but z has {} rows", weights.size(), z.rows);
  for (Index row = 0; row < weights.size(); ++row) {
    require(std::isfinite(weights[row]) && weights[row] >= 0,
            "weights[{}] is {}, but must be finite and not negative", row, weights[row]);
  }
}

/// The power of two that brings the weights near 1, where their products with the data are safe.
int weight_exponent(const Vector& weights) {
  return weights.size() > 0 && weights.maxCoeff() > 0 ? std::ilogb(weights.maxCoeff()) + 1 : 0;
}

/// [z y], each row times its weight.
Signals weighted_rows(const MatrixView& z, const MatrixView& y, const RegressOptions& options) {
  const int exponent = weight_exponent(options.weights);
  const Vector weights =
      options.weights.unaryExpr([&](double weight) { return std::ldexp(weight, -exponent); });
  const auto fill = [&](Range rows, double* table, Index stride) {
    copy_to_columns(z, rows, table + rows.begin, stride);
    copy_to_columns(y, rows, table + z.cols * stride + rows.begin, stride);
    for (Index col = 0; options.weights.size() > 0 && col < z.cols + y.cols; ++col) {
      Eigen::Map<Eigen::ArrayXd>(table + col * stride + rows.begin, rows.size()) *=
          weights.segment(rows.begin, rows.size()).array();
    }
  };
  Signals signals(z.rows, z.cols + y.cols, fill, options.threads);
  for (Index col = 0; col < signals.cols(); ++col) {
    if (!signals.has_missing(col)) continue;
    const auto values = signals.column(col);
    const auto bad =
        std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
    refuse("{}[{}, {}] is {}, but every value must be finite", col < z.cols ? 'z' : 'y',
           bad - values.begin(), col < z.cols ? col : col - z.cols, *bad);
  }
  return signals;
}

}  // namespace

std::string_view to_string(Loss loss) { return loss == Loss::kL1 ? "l1" : "sum-of-norms"; }

std::string_view to_string(Status status) {
  switch (status) {
    case Status::kOptimal:
      return "optimal";
    case Status::kConverged:
      return "converged";
    case Status::kIterationLimit:
      return "iteration-limit";
    case Status::kStalled:
      break;
  }
  return "stalled";
}

Loss parse_loss(std::string_view name) {
  for (const Loss loss : {Loss::kSumOfNorms, Loss::kL1}) {
    if (name == to_string(loss)) return loss;
  }
  refuse("loss is \"{}\", but must be sum-of-norms or l1", name);
}

Regression regress(MatrixView z, MatrixView y, const RegressOptions& options) {
  require_regression(z, y, options.weights);
  Context context(options.threads, options.progress);
  const auto source = std::make_shared<const SignalSource>(weighted_rows(z, y, options), z.cols);
  Regression result = minimise(*source, options.loss, options.stopping, context);
  result.objective = std::ldexp(result.objective, weight_exponent(options.weights));
  result.lower_bound = std::ldexp(result.lower_bound, weight_exponent(options.weights));
  result.dual = [source, unweighted = std::move(result.dual), weights = options.weights] {
    Matrix dual = unweighted();
    if (weights.size() > 0) dual.array().colwise() *= weights.array();
    return dual;
  };
  return result;
}

}  // namespace robsid
