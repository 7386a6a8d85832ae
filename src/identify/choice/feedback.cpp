#include "identify/choice/feedback.hpp"

#include <cmath>

#include "core/ranked.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::Arx;
using subspace::LineFit;

/// 1 for the rows in which no input makes a move far beyond its usual ones.
Vector calm_rows(const Matrix& moves) {
  Vector calm = Vector::Ones(moves.cols());
  for (Index input = 0; input < moves.rows(); ++input) {
    const Eigen::ArrayXd sizes = moves.row(input).cwiseAbs();
    Eigen::ArrayXd reordered = sizes;
    const double usual = ranked(std::span(reordered.data(), reordered.size()), sizes.size() / 2);
    calm.array() *= (sizes <= tuning::kLargeMove * usual).cast<double>();
  }
  return calm;
}

/// A direct term acts alike on moves of any size. A controller answers an output's noise at once,
/// and makes its large moves for its set point, so that its small moves go with that noise far more
/// steeply than all its moves do (Rigobon 2003). The arguments are from unforeseen().
bool is_steeper_when_calm(const Matrix& all, const Matrix& calm, Index input, Index output) {
  return std::abs(calm(input, output) / calm(input, input)) >
         tuning::kLoopSteepness * std::abs(all(input, output) / all(input, input));
}

/// Either a controller or a direct term ties the two within a row.
bool move_together(const Matrix& calm, Index input, Index output) {
  const double product = calm(input, output);
  return product * product > tuning::kLoopShare * calm(input, input) * calm(output, output);
}

/// The covariance of the present inputs and outputs, given the past. `fit` gets that regression.
Matrix unforeseen(const Arx& arx, LineFit& fit) {
  const Range present{arx.present_inputs().begin, arx.lines()};
  fit = arx.regress(present, {{0, arx.constant() + 1}});
  const auto on_present = arx.gram().rightCols(present.size());
  Matrix left = (on_present.bottomRows(present.size()) - fit.coef.lazyProduct(on_present)) /
                std::max(arx.weight(), 1.0);
  left.diagonal() = fit.variance;
  left.diagonal().tail(arx.outputs()) += arx.records().floor;
  return left;
}

double spare_rows(const Arx& arx) { return arx.weight() - static_cast<double>(arx.past().size()); }

}  // namespace

std::vector<Index> inputs_under_feedback(Arx& arx) {
  if (arx.inputs() == 0) return {};
  const Range of_inputs{0, arx.output_past(0).begin};
  const Vector alone =
      arx.regress(arx.present_inputs(), {of_inputs, {arx.constant(), arx.constant() + 1}}).variance;
  LineFit fit;
  const Matrix all = unforeseen(arx, fit);
  const double spare = std::min(spare_rows(arx), tuning::kFeedbackRows);
  Matrix calm = all;
  // The large moves bend the first fit, so that the usual ones seem larger than they are.
  int round = 0;
  for (; round < 2; ++round) {
    const Vector weights = calm_rows(arx.residuals(arx.present_inputs(), fit.coef));
    if (weights.mean() >= 1 - 1e-3 || weights.mean() <= 0.5) break;
    arx.reweigh(weights);
    calm = unforeseen(arx, fit);
  }
  if (round > 0) arx.reweigh(Vector::Ones(arx.records().rows()));
  const auto added = static_cast<double>(arx.past().size() - of_inputs.size());
  std::vector<Index> found;
  for (Index input = 0; input < arx.inputs(); ++input) {
    // Granger's test: the outputs' past foretells the input, beyond what the inputs' own past does.
    const double foretold = spare * std::log(alone[input] / all(input, input)) / added;
    bool answers = foretold > tuning::kFeedbackPrice;
    for (Index output = arx.inputs(); output < all.rows() && !answers; ++output) {
      // An input that answers at once carries the output's past itself, which weakens that test.
      answers = move_together(calm, input, output) &&
                (foretold > tuning::kEffectPrice || is_steeper_when_calm(all, calm, input, output));
    }
    if (answers) found.push_back(input);
  }
  return found;
}

std::vector<Index> inputs_acting_at_once(const Arx& arx) {
  if (arx.inputs() == 0) return {};
  LineFit fit;
  const Matrix left = unforeseen(arx, fit);
  std::vector<Index> found;
  for (Index input = 0; input < arx.inputs(); ++input) {
    const double shares =
        (left.col(input).cwiseAbs2().cwiseQuotient(left.diagonal())).tail(arx.outputs()).sum() /
        left(input, input);
    if (spare_rows(arx) * shares > tuning::kDirectPrice * static_cast<double>(1 + arx.outputs())) {
      found.push_back(input);
    }
  }
  return found;
}

}  // namespace robsid::choice
