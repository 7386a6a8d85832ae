#include "identify/robust/push_search.hpp"

#include <cmath>
#include <numeric>

#include "core/linalg.hpp"
#include "identify/robust/episodes.hpp"
#include "identify/robust/part_sums.hpp"

namespace robsid::robust {
namespace {

/// What an edge in time must gain. White noise has many places to put one.
constexpr double kEdgeCost = 12;
/// A tie goes to the earlier choice, whatever rounding says.
constexpr double kClearGain = 1e-6;

/// The squares of an indicator that the regressors leave; 0 if either side has too few steps.
double room_of(double inside, double total, double regressor_squares) {
  if (std::min(inside, total - inside) < std::max<double>(2 * kWindow, total / 20)) return 0;
  return std::max(inside - regressor_squares, 1e-6 * inside);
}

/// Some parts with an offset of their own, as one more regressor.
class PushedParts {
 public:
  explicit PushedParts(const PartSums& sums)
      : sums_(&sums),
        marks_(sums.size()),
        total_(sums.counts.sum()),
        regressors_(Eigen::RowVectorXd::Zero(sums.regressors.cols())),
        errors_(Eigen::RowVectorXd::Zero(sums.errors.cols())) {}

  void flip(Index part) {
    const double sign = marks_[part] ? -1 : 1;
    for (const Index other : {part - 1, part + 1}) {
      if (other >= 0 && other < sums_->size()) edges_ += marks_[other] == marks_[part] ? 1 : -1;
    }
    marks_[part] ^= 1U;
    inside_ += sign * sums_->counts[part];
    regressors_ += sign * sums_->regressors.row(part);
    errors_ += sign * sums_->errors.row(part);
  }

  [[nodiscard]] const Marks& marks() const { return marks_; }
  [[nodiscard]] double edges() const { return edges_; }
  [[nodiscard]] double room() const { return room_of(inside_, total_, regressors_.squaredNorm()); }
  /// The squares that the offset explains, in units of the noise.
  [[nodiscard]] double gain() const { return room() > 0 ? errors_.squaredNorm() / room() : 0; }
  [[nodiscard]] double net_gain() const { return gain() - kEdgeCost * edges_; }
  [[nodiscard]] double size() const { return room() > 0 ? errors_.norm() / room() : 0; }

  /// The variance of the parts' mean residuals along the offset, once it is fitted, as a multiple
  /// of that for white noise. It is large for a plant that no linear model describes for long.
  [[nodiscard]] double wandering() const {
    const Eigen::RowVectorXd side = errors_.normalized();
    const double offset = size();
    double squares = 0;
    for (Index part = 0; part < sums_->size(); ++part) {
      const double own =
          marks_[part] * sums_->counts[part] - sums_->regressors.row(part).dot(regressors_);
      squares +=
          std::pow(sums_->errors.row(part).dot(side) - offset * own, 2) / sums_->counts[part];
    }
    return squares / static_cast<double>(sums_->size());
  }

 private:
  const PartSums* sums_;
  Marks marks_;
  double total_;
  double inside_ = 0;
  double edges_ = 0;
  Eigen::RowVectorXd regressors_;
  Eigen::RowVectorXd errors_;
};

/// The products of the sums of the first so many rows, from none to all.
Matrix running_products(const Matrix& rows) {
  Matrix sums = Matrix::Zero(rows.rows() + 1, rows.cols());
  for (Index row = 0; row < rows.rows(); ++row) sums.row(row + 1) = sums.row(row) + rows.row(row);
  return times_transposed(sums, sums);
}

/// Tries every single stretch.
PushedParts best_stretch(const PartSums& sums) {
  const Matrix errors = running_products(sums.errors);
  const Matrix regressors = running_products(sums.regressors);
  const double total = sums.counts.sum();
  Range best;
  double most = 0;
  for (Index from = 0; from < sums.size(); ++from) {
    double inside = 0;
    for (Index to = from + 1; to <= sums.size(); ++to) {
      const auto squares = [&](const Matrix& products) {
        return products(to, to) + products(from, from) - 2 * products(from, to);
      };
      inside += sums.counts[to - 1];
      const double room = room_of(inside, total, squares(regressors));
      if (room == 0 || squares(errors) <= (1 + kClearGain) * most * room) continue;
      most = squares(errors) / room;
      best = {from, to};
    }
  }
  PushedParts pushed(sums);
  for (Index part = best.begin; part < best.end; ++part) pushed.flip(part);
  return pushed;
}

/// Each part's offset if all parts have their own, in the direction in which they gain the most.
Vector free_offsets(const PartSums& sums) {
  constexpr double kRidge = 1e-3;  // The regressors may tell a part, as a stepped input does.
  const Vector scale = sums.counts.cwiseSqrt().cwiseInverse();
  const Matrix regressors = scale.asDiagonal() * sums.regressors;
  const Matrix errors = scale.asDiagonal() * sums.errors;
  Matrix within = -transposed_times(regressors, regressors);
  within.diagonal().array() += 1 + kRidge;
  const Matrix axes = times_transposed(regressors, whitener(within));
  const Matrix offsets = errors + times(axes, transposed_times(axes, errors));
  const Matrix gains = transposed_times(errors, offsets);
  if (!gains.allFinite()) return Vector::Zero(sums.size());
  const Vector along =
      scale.cwiseProduct(offsets.lazyProduct(symmetric_eigen(gains).vectors.rightCols(1)));
  return along[0] > 0 ? -along : along;  // An eigenvector's sign is arbitrary.
}

/// Splits the parts by their free offsets, and then moves single parts for as long as that gains.
PushedParts best_stretches(const PartSums& sums) {
  const Vector offsets = free_offsets(sums);
  std::vector<Index> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index part) { return offsets[part]; });
  PushedParts pushed(sums);
  PushedParts best = pushed;
  for (const Index part : order) {
    pushed.flip(part);
    if (pushed.gain() > (1 + kClearGain) * best.gain()) best = pushed;
  }
  constexpr int kMostSweeps = 10;
  bool moved = true;
  for (int sweep = 0; moved && sweep < kMostSweeps; ++sweep) {
    moved = false;
    for (Index part = 0; part < sums.size(); ++part) {
      const double before = best.net_gain();
      best.flip(part);
      if (best.net_gain() > before + kClearGain * (1 + std::abs(before))) {
        moved = true;
      } else {
        best.flip(part);
      }
    }
  }
  return best;
}

/// How far a push is beyond doubt; it stands above 1.
double certainty(const PushedParts& pushed, Index states) {
  constexpr double kLeastSize = 1.2;  // of the noise; less cannot be outlined in a window
  if (pushed.size() < kLeastSize) return 0;
  // For one stretch, white noise gains about 25 and 1 per state, and healthy public plants this.
  const double innocent =
      80 + 6 * static_cast<double>(states) + kEdgeCost * std::max(pushed.edges() - 2, 0.0);
  // Any slow disturbance can be split into a high and a low part, the more so with many edges.
  const double wandering = std::max(pushed.wandering(), 0.8);
  return pushed.gain() / (innocent * std::pow(wandering, pushed.edges() > 2 ? 2 : 1.5));
}

}  // namespace

std::optional<Marks> find_push(const StepSet& steps, const Trial& trial) {
  const Index states = steps.shape().targets;
  const PartSums sums(steps, trial);
  const PushedParts one = best_stretch(sums);
  const PushedParts several = best_stretches(sums);
  const PushedParts& best =
      certainty(several, states) > 1.2 * certainty(one, states) ? several : one;
  if (!(certainty(best, states) > 1)) return {};
  Marks push(steps.size());
  for (Index part = 0; part < sums.size(); ++part) {
    std::fill(push.begin() + sums.edges[part], push.begin() + sums.edges[part + 1],
              best.marks()[part]);
  }
  return push;
}

}  // namespace robsid::robust
