#include "identify/subspace/subspace_start.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg.hpp"
#include "identify/tuning.hpp"
#include "kernels/quick_product.hpp"

namespace robsid::subspace {
namespace {

/// How the outputs of the next `horizon` rows follow from the past, if the inputs are zero.
Matrix observability(const Arx& arx, const Matrix& advance, bool direct, Index horizon) {
  const Index past = arx.past().size();
  const Index outputs = arx.outputs();
  const Matrix predictor = arx.predictor(direct).coef.leftCols(past);
  const Matrix plant = advance.leftCols(past) + times(advance.rightCols(outputs), predictor);
  Matrix rows(horizon * outputs, past);
  rows.topRows(outputs) = predictor;
  for (Index k = 1; k < horizon; ++k) {
    Matrix next = rows.middleRows((k - 1) * outputs, outputs).lazyProduct(plant);
    // An unstable mode must not drown the others.
    next /= std::max(1.0, next.norm() / (tuning::kMostGrowth * predictor.norm() + 1e-300));
    rows.middleRows(k * outputs, outputs) = next;
  }
  return rows;
}

}  // namespace

SubspaceStart::SubspaceStart(const Arx& arx, bool direct, Index most_states)
    : inputs_(arx.inputs()), outputs_(arx.outputs()), direct_(direct) {
  const Index past = arx.past().size();
  const Matrix advance = arx.advance();
  const Index horizon =
      std::max(std::clamp<Index>(tuning::kFutureValues / outputs_, 4, tuning::kLongestHorizon),
               most_states / outputs_ + 2);
  const Matrix future = observability(arx, advance, direct, horizon);
  const Vector sums = arx.gram().col(arx.constant()).head(past);
  const Matrix scatter = arx.gram().topLeftCorner(past, past) -
                         sums.lazyProduct(sums.transpose()) / std::max(arx.weight(), 1.0);
  const SymmetricEigen axes =
      symmetric_eigen(quick_times_transposed(quick_times(future, scatter), future));
  const Vector sizes = axes.values.reverse();
  while (states_ < std::min(most_states, sizes.size()) && sizes[states_] > 1e-14 * sizes[0]) {
    ++states_;
  }
  const Matrix leading = axes.vectors.rightCols(states_).rowwise().reverse();
  const Matrix to_states =
      (sizes.head(states_) / std::max(arx.weight(), 1.0)).cwiseSqrt().cwiseInverse().asDiagonal() *
      quick_times(leading.transpose(), future);
  const Index present = 1 + inputs_ + outputs_;
  Matrix mixes = Matrix::Zero(present + 2 * states_, arx.lines());
  mixes.topRightCorner(present, present).setIdentity();
  mixes.block(present, 0, states_, past) = to_states;
  mixes.bottomRows(states_) = quick_times(to_states, advance);
  gram_ = quick_times_transposed(quick_times(mixes, arx.gram()), mixes);
}

std::optional<ModalForm> SubspaceStart::form(Index order, const Wiring& wiring,
                                             double radius) const {
  if (order > states_) return std::nullopt;
  const Index present = 1 + inputs_ + outputs_;
  // The coefficients on the states, and then on the first `others` of the present values.
  const auto regress = [&](Index first, Index count, Index others) {
    std::vector<Index> used(order + others);
    std::iota(used.begin(), used.begin() + order, present);
    std::iota(used.begin() + order, used.end(), 0);
    return solve_normal(gram_(used, used),
                        gram_.middleRows(first, count)(Eigen::indexing::all, used));
  };
  const Matrix c = regress(1 + inputs_, outputs_, direct_ ? 1 + inputs_ : 1).leftCols(order);
  const Matrix next = regress(present + states_, order, present);
  Matrix f = next.leftCols(order);
  if (!wiring.one_step) f += times(next.rightCols(outputs_), c);
  return modal_form(f, c, wiring, radius);
}

}  // namespace robsid::subspace
