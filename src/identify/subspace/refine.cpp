#include "identify/subspace/refine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/linalg.hpp"
#include "identify/stability.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::subspace {
namespace {

constexpr double kFirstDamping = 1e-3;

/// Normal equations with the linear parameters eliminated.
class Projection {
 public:
  explicit Projection(const Linearised& around) {
    const NormalEquations& equations = around.equations;
    const Index count = equations.gradient.size();
    const Index linear = around.linear;
    const Index others = count - linear;
    Matrix block = equations.hessian.topLeftCorner(linear, linear);
    if (linear > 0) {
      const Vector diagonal = block.diagonal().cwiseAbs();
      block.diagonal().array() += tuning::kRidge * (diagonal.array() + 1e-6 * diagonal.mean());
    }
    const std::optional<Matrix> factor = ridged_cholesky(block);
    if (!factor || !std::isfinite(equations.loss)) return;
    Matrix coupling(others + 1, linear);
    coupling.topRows(others) = equations.hessian.bottomLeftCorner(others, linear);
    coupling.row(others) = equations.gradient.head(linear);
    follow_ = cholesky_solve(*factor, coupling);
    const Matrix taken = times_transposed(follow_, coupling);
    hessian_ =
        equations.hessian.bottomRightCorner(others, others) - taken.topLeftCorner(others, others);
    gradient_ = equations.gradient.tail(others) - taken.col(others).head(others);
    damping_ =
        hessian_.diagonal().cwiseMax(0) + kFirstDamping * equations.hessian.diagonal().tail(others);
    linear_gain_ = taken(others, others);
  }

  /// What the linear parameters alone take off the loss; NaN if the equations are not finite.
  [[nodiscard]] double linear_gain() const { return linear_gain_; }
  [[nodiscard]] Index others() const { return gradient_.size(); }

  /// A damped step of the other parameters, in which those that are not NaN in `held` move by that.
  [[nodiscard]] Vector solve(double damping, const Vector& held) const {
    Matrix system = hessian_;
    system.diagonal() += damping * damping_;
    const Vector known = held.array().isNaN().select(0, held);
    Vector right = gradient_ - system.lazyProduct(known);
    for (Index k = 0; k < held.size(); ++k) {
      if (std::isnan(held[k]) && damping_[k] > 0) continue;
      system.row(k).setZero();
      system.col(k).setZero();
      system(k, k) = 1;
      right[k] = known[k];
    }
    const std::optional<Matrix> factor = ridged_cholesky(system);
    return factor ? Vector(cholesky_solve(*factor, right.transpose()).transpose()) : known;
  }

  [[nodiscard]] double gain(const Vector& step) const {
    return step.dot(2 * gradient_ - hessian_.lazyProduct(step));
  }

  /// The step of all parameters that goes with a step of the others.
  [[nodiscard]] Vector complete(const Vector& step) const {
    Vector all(follow_.cols() + step.size());
    all.head(follow_.cols()) =
        follow_.row(others()) - step.transpose().lazyProduct(follow_.topRows(others()));
    all.tail(step.size()) = step;
    return all;
  }

 private:
  Matrix follow_;
  Matrix hessian_;
  Vector gradient_;
  Vector damping_;
  double linear_gain_ = std::numeric_limits<double>::quiet_NaN();
};

/// A predictor that has been linearised.
struct Point {
  Point(ModalForm at, const Noise& used, const Lineariser& linearise_at, Free free)
      : form(std::move(at)),
        around(linearise_at(form, used, free)),
        projection(around),
        noise(used) {
    const NormalEquations& equations = around.equations;
    const Vector sizes = equations.squares.cwiseQuotient(used.variance);
    const double gain = projection.linear_gain() + equations.gain_of_starts;
    left = std::clamp(1 - gain / (sizes.sum() + 1e-300), 1e-8, 1.0);
    // One step of expectation-maximisation for the scales, which can only lower the loss.
    const Vector cells = equations.cells.cwiseMax(1);
    noise.variance = (left * equations.squares.cwiseQuotient(cells)).cwiseMax(used.floor);
    const Eigen::ArrayXd ratio = noise.variance.cwiseQuotient(used.variance);
    at_old_scale = equations.loss - projection.linear_gain();
    loss = at_old_scale +
           (equations.cells.array() * ratio.log() + left * sizes.array() * (1 / ratio - 1)).sum();
  }

  ModalForm form;
  Linearised around;
  Projection projection;
  Noise noise;  ///< With the new scales.
  double left;  ///< The share of the squared errors that the linear parameters leave.
  double at_old_scale;
  double loss;  ///< Once the linear parameters and the scales have moved.
};

/// A damped step that keeps the poles within `radius`. A section that would leave stops at the
/// border, and the other parameters make up for that.
Vector bounded_step(const Point& point, double damping, double radius) {
  Vector held = Vector::Constant(point.projection.others(), NAN);
  if (held.size() == 0) return held;
  Vector step;
  for (bool settled = false; !settled;) {
    step = point.projection.solve(damping, held);
    settled = true;
    Index at = 0;
    for (const Section& section : point.form.sections) {
      const Index last = at + section.size - 1;
      const Section moved{section.size, section.alpha - step[at],
                          section.size == 2 ? section.beta - step[last] : 0};
      const Section inside = moved.within(radius);
      if (inside != moved && std::isnan(held[at])) {
        // A real pole that passes 1 is stopped by beta alone, which leaves the other pole free.
        const bool by_beta =
            section.size == 2 && std::isnan(held[last]) && moved.beta < inside.beta;
        held[last] = section.beta - inside.beta * (by_beta ? 2 : 1);
        if (!by_beta) held[at] = section.alpha - inside.alpha;
        settled = false;
      }
      at += section.size;
    }
  }
  return step;
}

}  // namespace

Estimate refine(Estimate start, const Lineariser& linearise_at, const RefineOptions& options) {
  const Free free = options.free;
  const auto moved = [&](const Point& point, const Vector& step) {
    return stepped(point.form, point.around, free, point.projection.complete(step));
  };
  Point point(std::move(start.form), start.noise, linearise_at, free);
  const Vector none = Vector::Zero(point.projection.others());
  int passes = 1;
  double damping = options.damping;
  // The derivatives by the poles hold only once the linear parameters are near their best.
  bool settle = point.left < 0.7;
  for (; passes < options.most_passes && std::isfinite(point.loss); ++passes) {
    const Vector step = settle ? none : bounded_step(point, damping, options.radius);
    const double promised = settle ? 0 : point.projection.gain(step);
    const double pending =
        point.around.equations.loss + point.around.equations.gain_of_starts - point.loss;
    if (std::abs(promised) + pending < options.tolerance) break;
    Point trial(moved(point, step), point.noise, linearise_at, free);
    if (settle || none.size() == 0 || trial.at_old_scale < point.loss) {
      const double achieved = (point.loss - trial.at_old_scale) / (promised + 1e-300);
      if (!settle)
        damping = std::max(1e-9, damping * (achieved > 0.6 ? 0.15 : achieved > 0.25 ? 1 : 3));
      point = std::move(trial);
      settle = point.left < 0.7;
    } else {
      damping = std::max(damping * 10, kFirstDamping);
      settle = pending > promised;
    }
  }
  if (!std::isfinite(point.loss)) {
    return {std::move(point.form), start.noise, std::numeric_limits<double>::infinity()};
  }
  return {moved(point, none), point.noise, point.loss, passes < options.most_passes};
}

Lineariser lineariser(const Records& records) {
  return [&records](const ModalForm& form, const Noise& noise, Free free) {
    return linearise(form, records, noise, free);
  };
}

Estimate refine(Estimate start, const Records& records, const RefineOptions& options) {
  return refine(std::move(start), lineariser(records), options);
}

Estimate completed(ModalForm form, const Records& records) {
  const Noise even = Noise::gaussian(Vector::Ones(records.outputs.rows()));
  form = refine({std::move(form), even}, records, {.free = Free::kLinear, .most_passes = 1}).form;
  const Vector variance = error_variance(residuals(form, records), records.seen, records.floor);
  const double loss = records.seen.rowwise().sum().dot(Vector(variance.array().log()));
  return {std::move(form), {variance, records.floor, tuning::kFreedom}, loss};
}

ModalForm with_best_starts(ModalForm form, const Records& records) {
  // Until it has its first states, the errors are far above the noise, and all must count.
  const Vector wide = Vector::Ones(records.outputs.rows());
  const Estimate start{std::move(form), {wide, records.floor, tuning::kFreedom}};
  return refine(start, records, {.free = Free::kStarts, .most_passes = 1}).form;
}

std::optional<ModalForm> free_running(const ModalForm& form, const Records& records) {
  if (!form.wiring.one_step) return form;
  std::optional<ModalForm> free = with_gain(form, std::nullopt);
  return free ? with_best_starts(std::move(*free), records) : free;
}

std::optional<Estimate> with_stable_plant(Estimate estimate, const Lineariser& linearise_at,
                                          double radius) {
  if (!pole_beyond(estimate.form.plant_transition(), radius)) return estimate;
  const Linearised around = linearise_at(estimate.form, estimate.noise, Free::kAll);
  Vector step = Vector::Zero(around.equations.gradient.size());
  for (int round = 0; round < tuning::kStabilisingRounds; ++round) {
    ModalForm form = stepped(estimate.form, around, Free::kAll, step);
    const std::optional<OutermostPole> pole = pole_beyond(form.plant_transition(), radius);
    if (!pole) {
      estimate.form = std::move(form);
      return estimate;
    }
    const Vector slope = transition_slope(form, pole->gradient);
    const Vector cheapest = solve_normal(around.equations.hessian, slope.transpose()).transpose();
    // Poles that push each other back out settle sooner with a growing margin.
    step -= cheapest * (pole->modulus - radius + std::ldexp(1 - radius, round / 2)) /
            slope.dot(cheapest);
  }
  return std::nullopt;
}

}  // namespace robsid::subspace
