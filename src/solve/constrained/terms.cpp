#include "solve/constrained/terms.hpp"

#include <cmath>
#include <numeric>

namespace robsid {
namespace {

bool is_pinned(const Restrictions& restrictions, Index target, double slack) {
  return restrictions.upper[target] - restrictions.lower[target] <= slack;
}

}  // namespace

Restrictions scaled(Restrictions restrictions, double scale) {
  restrictions.max_norm *= scale;
  restrictions.lower *= scale;
  restrictions.upper *= scale;
  restrictions.noise_bound *= scale;
  return restrictions;
}

std::vector<Equality> tight_restrictions(const Restrictions& restrictions, const Shape& shape,
                                         double slack) {
  const Index n = shape.targets;
  std::vector<Equality> equalities;
  Equality exact{{}, Matrix::Identity(n, n), Vector::Zero(n)};
  for (Index step = 0; step < restrictions.max_norm.size(); ++step) {
    if (restrictions.max_norm[step] <= slack) exact.steps.push_back(step);
  }
  if (!exact.steps.empty()) equalities.push_back(exact);

  const auto at_every_step = [&](const Matrix& map, const Vector& values) {
    equalities.push_back({std::vector<Index>(shape.steps), map, values});
    std::iota(equalities.back().steps.begin(), equalities.back().steps.end(), 0);
  };
  if (restrictions.unreachable.size() > 0 && restrictions.noise_bound <= slack) {
    at_every_step(restrictions.unreachable, Vector::Zero(restrictions.unreachable.rows()));
  }
  for (Index j = 0; j < restrictions.lower.size(); ++j) {
    if (is_pinned(restrictions, j, slack))
      at_every_step(exact.map.row(j), restrictions.lower.segment(j, 1));
  }
  return equalities;
}

std::vector<std::unique_ptr<Cones>> loss_cones(Loss loss, const Shape& shape) {
  std::vector<std::unique_ptr<Cones>> cones;
  if (loss == Loss::kSumOfNorms) {
    cones.push_back(norm_cones(shape.steps, shape.targets));
  } else {
    for (Index j = 0; j < shape.targets; ++j) cones.push_back(absolute_value_cones(shape.steps, j));
  }
  return cones;
}

void add_restriction_cones(std::vector<std::unique_ptr<Cones>>& cones,
                           const Restrictions& restrictions, const Shape& shape, double slack) {
  const auto [steps, p, n] = shape;
  const Vector radii = restrictions.max_norm.unaryExpr(
      [&](double bound) { return bound <= slack ? INFINITY : bound + slack; });
  if (radii.array().isFinite().any()) cones.push_back(ball_cones(radii, n, {}));
  if (restrictions.unreachable.size() > 0 && restrictions.noise_bound > slack) {
    cones.push_back(ball_cones(Vector::Constant(steps, restrictions.noise_bound + slack), n,
                               restrictions.unreachable));
  }
  for (Index j = 0; j < restrictions.lower.size(); ++j) {
    if (is_pinned(restrictions, j, slack)) continue;
    if (std::isfinite(restrictions.lower[j]))
      cones.push_back(half_line_cones(steps, j, -1, slack - restrictions.lower[j]));
    if (std::isfinite(restrictions.upper[j]))
      cones.push_back(half_line_cones(steps, j, 1, slack + restrictions.upper[j]));
  }
}

}  // namespace robsid
