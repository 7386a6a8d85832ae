#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "solve/newton_system.hpp"
#include "solve/stages.hpp"
#include "solve/trimmed_moments.hpp"

namespace robsid {
namespace {

/// With a smoothing far above the exact steps' rounding errors and far below every other residual,
/// Newton's dual point is the least-norm one that balances the other steps' pull.
void prove_exact_fit(Search& search, const Matrix& coef) {
  constexpr int kMostPasses = 4;
  const double harmless = search.allowed_gap() / static_cast<double>(search.shape().steps);
  const SmoothedPoint point{coef, std::max(harmless / 64, 4 * search.least_smoothing())};
  const SmoothedSums sums = search.evaluate(point, {.curvature = Curvature::kMajorant});
  const std::optional<Matrix> inverse = ridged_inverse(sums.curvature);
  if (!inverse || sums.norms > search.objective() + search.allowed_gap()) return;
  solve_by_passes(search, point, sums.pull, sums.pull, *inverse, {.most_passes = kMostPasses});
  if (search.solved()) search.mark_exact();
}

/// Least squares on the steps of `view` within an ever smaller limit. Returns the coefficients
/// once those steps are left with rounding errors alone.
std::optional<Matrix> trim_to_exact_steps(Search& search, const View& view, Matrix coef,
                                          double limit) {
  constexpr int kMostRounds = 6;
  constexpr double kResolvedShare = 1e-12;  // of the squares, by one solve of the normal equations
  const double magnification = 1e-10 * std::sqrt(search.problem().conditioning().inflation);
  for (int round = 0; round < kMostRounds; ++round) {
    const TrimmedMoments inside = measure_trimmed(view, coef, limit, search.context());
    if (view.shape().steps == search.shape().steps) search.offer_point(coef, inside.norms);
    const std::optional<Matrix> inverse = ridged_inverse(inside.gram);
    if (inside.count == 0 || !inverse) break;
    const Matrix step = times(inside.cross, *inverse);
    coef += step;

    const double before = std::sqrt(inside.squares / inside.count);
    const double left =
        std::max(inside.squares - inner(step, inside.cross), kResolvedShare * inside.squares);
    const double error = std::sqrt(left / inside.count);
    const double rounding = search.rounding() / static_cast<double>(search.shape().steps);
    if (std::max(error, magnification * before) <= rounding) return coef;
    // A limit that cuts through noise leaves an error of its own size.
    if (error > limit / 6) break;
    // What is left comes from a few attacked steps, and moves the exact ones far less.
    const double spread =
        std::min(4.0, 32 * std::sqrt(static_cast<double>(coef.cols()) / inside.count));
    limit = std::clamp(spread * error, std::min(limit, 1024 * rounding), limit);
  }
  return std::nullopt;
}

}  // namespace

void fit_exact_steps(Search& search, const Matrix& coef, double limit) {
  if (const auto exact = trim_to_exact_steps(search, search.problem().view(), coef, limit))
    prove_exact_fit(search, *exact);
}

void fit_exact_sample(Search& search, const Matrix& coef, double limit) {
  constexpr Index kStretch = 24;
  const auto [steps, p, n] = search.shape();
  const Index wanted = std::max(24 * p + 500, steps / 64);
  if (4 * wanted > steps || wanted * (p + n) > kMostSelectedValues) {
    fit_exact_steps(search, coef, limit);
    return;
  }
  const StepTable sample =
      search.problem().view().select(spread_steps(steps, wanted, kStretch), search.context());
  if (const auto exact =
          trim_to_exact_steps(search, View(sample, {}, search.context()), coef, limit))
    prove_exact_fit(search, *exact);
}

}  // namespace robsid
