#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "solve/newton_system.hpp"
#include "solve/stages.hpp"
#include "solve/trimmed_moments.hpp"

namespace robsid {
namespace {

/// With a smoothing far above the exact steps' rounding errors and far below every other residual,
/// Newton's dual point is the least-norm one that balances the other steps' pull.
void prove_exact_fit(Search& search, const Matrix& coef, const Matrix& inverse_gram, double error) {
  constexpr int kMostPasses = 4;
  const double harmless = search.allowed_gap() / static_cast<double>(search.shape().steps);
  const SmoothedPoint point{coef, std::max({harmless / 64, 64 * error, search.least_smoothing()})};
  const SmoothedSums sums = search.evaluate(point);
  if (sums.norms > search.objective() + search.allowed_gap()) return;
  solve_by_passes(search, point, sums.pull, sums.pull, inverse_gram * point.smoothing,
                  {.most_passes = kMostPasses});
  if (search.solved()) search.mark_exact();
}

}  // namespace

void fit_exact_steps(Search& search, Matrix coef, double limit) {
  constexpr int kMostRounds = 6;
  constexpr double kResolvedShare = 1e-12;
  const auto steps = static_cast<double>(search.shape().steps);
  for (int round = 0; round < kMostRounds; ++round) {
    const TrimmedMoments inside =
        measure_trimmed(search.problem().view(), coef, limit, search.context());
    search.offer_point(coef, inside.norms);
    const std::optional<Matrix> inverse = ridged_inverse(inside.gram);
    if (inside.count == 0 || !inverse) return;
    const Matrix step = times(inside.cross, *inverse);
    coef += step;

    const double left =
        std::max(inside.squares - inner(step, inside.cross), kResolvedShare * inside.squares);
    const double error = std::sqrt(left / inside.count);
    const double rounding = search.rounding() / steps;
    // The normal equations lose digits of the step, so a large one needs another round.
    if (error <= rounding &&
        inside.squares * search.problem().conditioning().inflation * kResolvedShare * 1e-8 <=
            inside.count * rounding * rounding) {
      prove_exact_fit(search, coef, *inverse, error);
      return;
    }
    // A limit that cuts through noise leaves an error of its own size.
    if (error > limit / 6) return;
    // What is left comes from a few attacked steps, and moves the exact ones far less.
    const double spread =
        std::min(4.0, 32 * std::sqrt(static_cast<double>(coef.cols()) / inside.count));
    limit = std::clamp(spread * error, std::min(limit, 1024 * rounding), limit);
  }
}

}  // namespace robsid
