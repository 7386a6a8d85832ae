#include <algorithm>
#include <cmath>
#include <utility>

#include "solve/constrained/free_coefficients.hpp"
#include "solve/constrained/terms.hpp"
#include "solve/interior/interior_point.hpp"
#include "solve/search.hpp"
#include "solve/trimmed_moments.hpp"

namespace robsid {
namespace {

class RestrictedSearch {
 public:
  RestrictedSearch(const Source& source, Loss loss, const Restrictions& restrictions,
                   const Stopping& stopping, Context& context)
      : context_(context),
        loss_(loss),
        free_(source, restrictions.known, true, context),
        shape_(free_.table().shape()),
        steps_(static_cast<double>(shape_.steps)),
        view_(free_.table(), {}, context),
        scale_(free_.problem().target_scale(0)),
        restrictions_(scaled(restrictions, scale_)),
        search_(free_.problem(), stopping, context),
        start_(free_.least_squares(context)),
        slack_(std::max(4 * free_.problem().rounding(start_) / steps_, 1e-100)),
        elimination_(free_.table(), tight_restrictions(restrictions_, shape_, slack_),
                     free_.freedom(), 1e-14 * free_.magnification()) {}

  std::variant<Regression, Conflict> run() {
    start_ = elimination_.settle(start_);
    typical_ = typical_residual();
    if (Elimination::Misfit misfit = elimination_.misfit(start_); misfit.largest > tolerance()) {
      return conflict(std::move(misfit.by_step), misfit.squares);
    }
    InteriorPoint method = method_at(start_);
    if (std::optional<Conflict> found = iterate(method)) return std::move(*found);
    const bool met = std::isfinite(search_.objective());
    if (std::optional<Conflict> found = met ? std::nullopt : find_conflict())
      return std::move(*found);
    if (search_.solved()) land_on_exact_steps();
    return Regression{
        .coef = free_.original(met ? search_.coef() : method.coef()),
        .objective = (met ? search_.objective() : method.measures().objective) / scale_,
        .lower_bound = search_.lower_bound() / scale_,
        .status = search_.status(),
        .iterations = search_.iterations(),
        .redundant = free_.redundant()};
  }

 private:
  // Multipliers prove infeasibility once they are balanced to nine digits of what they show.
  static constexpr double kProof = 1e9;

  /// Where no model is feasible, the lower bound and the constraints' multipliers grow without
  /// end, and the objective's own multipliers are soon too small to matter.
  std::optional<Conflict> iterate(InteriorPoint& method) {
    constexpr double kSuspicious = 1e4;
    int patience = 30;
    offer(method);
    while (patience > 0 && search_.next_iteration() && method.advance(enough_gap(method))) {
      const double growth = offer(method) / (typical_ * steps_);
      if (std::isfinite(search_.objective())) continue;
      if (growth > kProof) return conflict(method, loss_cones_);
      if (growth > kSuspicious) --patience;
    }
    return std::nullopt;
  }

  /// Without the objective the multipliers need not grow to be balanced, so this succeeds where
  /// rounding stopped iterate(). Its proof names the steps in conflict less sharply. Without a
  /// proof, it leaves `coef` at its last iterate.
  std::optional<Conflict> test_feasibility(const Restrictions& part, Matrix& coef, double typical) {
    constexpr int kMostIterations = 100;
    std::vector<std::unique_ptr<Cones>> cones;
    add_restriction_cones(cones, part, shape_, slack_);
    if (cones.empty()) return std::nullopt;
    InteriorPoint method(free_.table(), std::move(cones), elimination_.freedom(),
                         {coef, typical, typical / 2}, context_);
    const InteriorPoint::Measures& found = method.measures();
    for (int round = 0;
         round < kMostIterations && found.violation > tolerance(typical) && method.advance(0);
         ++round) {
      if (found.dual_objective > kProof * found.pull.norm() * typical) return conflict(method, 0);
    }
    coef = method.coef();
    return std::nullopt;
  }

  /// A noise bound may be so far below the attacks that no one scale serves it and the other
  /// restrictions. A conflict within either part is one of the whole.
  std::optional<Conflict> find_conflict() {
    constexpr int kMostRescalings = 3;
    Matrix coef = start_;
    std::optional<Conflict> found = test_feasibility(restrictions_, coef, typical_);
    if (found || restrictions_.unreachable.size() == 0) return found;
    Restrictions others = restrictions_;
    const Restrictions noise{.unreachable = std::exchange(others.unreachable, {}),
                             .noise_bound = others.noise_bound};
    found = test_feasibility(others, coef = start_, typical_);
    coef = start_;
    for (int round = 0; !found && round < kMostRescalings; ++round) {
      found = test_feasibility(noise, coef, noise.noise_bound + unreachable_peak(coef));
    }
    return found;
  }

  /// The largest part of a residual that no attack can explain.
  [[nodiscard]] double unreachable_peak(const Matrix& coef) const {
    const auto [steps, p, n] = shape_;
    Vector step(p + n);
    double peak = 0;
    for (Index t = 0; t < steps; ++t) {
      for (Index column = 0; column < p + n; ++column) step[column] = free_.table().at(t, column);
      const Vector residual = step.tail(n) - coef.lazyProduct(step.head(p));
      peak = std::max(peak, restrictions_.unreachable.lazyProduct(residual).norm());
    }
    return peak;
  }

  [[nodiscard]] double enough_gap(const InteriorPoint& method) const {
    return (search_.stopping().tolerance * method.measures().objective + search_.rounding()) / 16;
  }

  [[nodiscard]] double tolerance(double typical) const { return 1e-9 * typical + 256 * slack_; }
  [[nodiscard]] double tolerance() const { return tolerance(typical_); }

  /// The mean residual at the start, or what the bounds demand if that is more.
  [[nodiscard]] double typical_residual() const {
    const double mean = measure_trimmed(view_, start_, INFINITY, context_).norms / steps_;
    const double demanded =
        restrictions_.lower.size() > 0
            ? std::max(restrictions_.lower.maxCoeff(), -restrictions_.upper.minCoeff())
            : 0;
    return std::max({mean, demanded, slack_});
  }

  InteriorPoint method_at(const Matrix& coef) {
    std::vector<std::unique_ptr<Cones>> cones = loss_cones(loss_, shape_);
    loss_cones_ = cones.size();
    add_restriction_cones(cones, restrictions_, shape_, slack_);
    return {free_.table(),
            std::move(cones),
            elimination_.freedom(),
            {coef, typical_, typical_ / 2},
            context_};
  }

  /// Offers the iterate if it is feasible, and its lower bound, which it returns.
  double offer(const InteriorPoint& method) {
    const InteriorPoint::Measures& found = method.measures();
    if (found.violation <= tolerance()) search_.offer_point(method.coef(), found.objective);
    const double bound =
        DualMeasures{found.dual_objective, 1, found.pull.norm(), found.squares}.bound();
    search_.offer_bound(bound, [] { return DualCandidate(); });
    return bound;
  }

  /// Least squares on the steps that are all but exact. It stays only if it is feasible and no
  /// worse.
  void land_on_exact_steps() {
    const auto [steps, p, n] = shape_;
    const std::optional<Matrix>& freedom = elimination_.freedom();
    Matrix coef = search_.coef();
    for (const double share : {1e-5, 1e-9}) {
      const TrimmedMoments inside =
          measure_trimmed(view_, coef, share * search_.mean_residual() + slack_, context_);
      if (inside.count < static_cast<double>(p) / 2 || inside.gram.size() == 0) return;
      Matrix hessian = Matrix::Zero(n * p, n * p);
      for (Index i = 0; i < n; ++i) hessian.block(i * p, i * p, p, p) = inside.gram;
      const std::optional<Matrix> factor = factorise_within(freedom, hessian);
      if (!factor) return;
      coef += solve_within(freedom, *factor, inside.cross);
    }
    offer(method_at(coef));
  }

  Conflict conflict(InteriorPoint& method, std::size_t loss_cones) {
    Matrix multipliers = method.dual(loss_cones);
    elimination_.balance(multipliers);
    // The objective's own multipliers have added at most the objective.
    return conflict(std::move(multipliers),
                    method.measures().dual_objective - method.measures().objective);
  }

  [[nodiscard]] Conflict conflict(Matrix multipliers, double margin) const {
    const double total = multipliers.rowwise().norm().sum();
    multipliers /= total;
    return {std::move(multipliers), margin / total / scale_};
  }

  Context& context_;
  Loss loss_;
  FreeCoefficients free_;
  Shape shape_;
  double steps_;
  View view_;
  double scale_;
  Restrictions restrictions_;
  Search search_;
  Matrix start_;
  double slack_;  // a residual's rounding error
  Elimination elimination_;
  double typical_ = 0;
  std::size_t loss_cones_ = 0;
};

}  // namespace

std::variant<Regression, Conflict> minimise_restricted(const Source& source, Loss loss,
                                                       const Restrictions& restrictions,
                                                       const Stopping& stopping, Context& context) {
  return RestrictedSearch(source, loss, restrictions, stopping, context).run();
}

}  // namespace robsid
