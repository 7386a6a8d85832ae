#include "certify/witness.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "certify/check.hpp"
#include "certify/combination.hpp"
#include "core/linalg.hpp"

namespace robsid {
namespace {

constexpr int kClimbingRounds = 8;

struct Climber {
  Matrix direction;  // One row, in whitened coordinates.
  double ratio = 0;
};

/// The attacked rows, added up with their signs along `direction`.
Matrix attacked_pull(const SplitRows& split, const Matrix& direction, Context& context) {
  const Tall signs = mapped(split.image.rows, direction, context).cwiseSign();
  return crossed(signs, split.image.rows, context);
}

/// Each round maximises a lower bound on the ratio that is tight at the current direction.
void climb(const SplitRows& split, Climber& climber, Context& context) {
  for (int round = 0;; ++round) {
    const Vector sizes = mapped(split.white.rows, climber.direction, context).cwiseAbs();
    if (round == kClimbingRounds) {
      const double above = mapped(split.image.rows, climber.direction, context).cwiseAbs().sum();
      climber.ratio = above / sizes.sum() > 0 ? above / sizes.sum() : 0;
      return;
    }
    const Vector weights = sizes.cwiseMax(1e-6 * sizes.mean()).cwiseInverse();
    const Matrix pull = attacked_pull(split, climber.direction, context);
    climber.direction = weighted_solve(split.white.rows, weights, pull, context).normalized();
  }
}

/// The attacked rows' leading singular vectors, and then the longest of those rows.
std::vector<Climber> starting_climbers(const Tall& attacked, Index count, Context& context) {
  std::vector<Climber> climbers;
  const Matrix axes = symmetric_eigen(weighted_gram(attacked, {}, context)).vectors;
  for (Index i = 0; i < std::min(axes.cols(), (count + 3) / 4); ++i) {
    climbers.push_back({axes.col(axes.cols() - 1 - i).transpose()});
  }
  for (const Index row : indices_of_largest(row_norms(attacked), count - std::ssize(climbers))) {
    climbers.push_back({attacked.row(row).normalized()});
  }
  return climbers;
}

}  // namespace

SplitRows::SplitRows(const Tall& z, std::vector<Index> attacked_steps, Context& context)
    : steps(std::move(attacked_steps)),
      attacked(rows_of(z, steps)),
      clean(rows_of(z, other_rows(steps, z.rows()))),
      white(whiten(clean, {}, context)),
      image(image_of(attacked, white, context)) {}

Vector SplitRows::unwhitened(const Vector& direction) const {
  return transposed_times(white.transform, direction);
}

void Witness::offer(const SplitRows& split, const Vector& whitened, Context& context) {
  const Vector candidate = split.unwhitened(whitened);
  const double shown = witness_ratio(split.clean, split.attacked, candidate, context);
  if (shown > ratio && candidate.allFinite()) *this = {candidate, shown};
}

Witness find_witness(const SplitRows& split, Index starts, Job& job) {
  Context& context = job.context;
  const Index size = split.clean.cols();
  Witness best{Vector::Unit(size, 0), 0};
  if (!split.white.full_rank()) {
    // What the clean rows miss is a column that is zero, or an axis of the failed whitening.
    for (Index i = 0; i < size; ++i) {
      if (split.clean.col(i).isZero(0)) return {Vector::Unit(size, i), kUnbounded};
      best.offer(split, Vector::Unit(size, i), context);
    }
    return best;
  }
  const Index rows = split.clean.rows() + split.attacked.rows();
  const double affordable = job.work / (2 * kClimbingRounds * Job::round_cost(rows, size));
  std::vector<Climber> climbers = starting_climbers(
      split.image.rows, std::clamp<Index>(static_cast<Index>(affordable), 2, starts), context);
  for (;; climbers.resize((climbers.size() + 2) / 3)) {
    context.parallel_for(std::ssize(climbers),
                         [&](Index i) { climb(split, climbers[i], context); });
    std::ranges::stable_sort(climbers, std::greater(), &Climber::ratio);
    if (climbers.size() == 1) break;
  }
  Vector direction = climbers[0].direction.transpose();
  best.offer(split, direction, context);
  // With the signs fixed, the best direction is a linear program's.
  for (Index left = std::min<Index>(4, job.programs(rows, size, 0.5)); left > 0; --left) {
    const double before = best.ratio;
    const Vector pull = attacked_pull(split, direction.transpose(), context).transpose();
    direction = least_peak(split.white.rows, pull, context).direction;
    best.offer(split, direction, context);
    if (best.ratio <= before * (1 + 1e-9)) break;
  }
  return best;
}

}  // namespace robsid
