// What a free run misses is v[t] = C w[t] + e[t], with w[t+1] = A w[t] + K e[t]. A change dK takes
// C (q - A + K C)^-1 dK e off the innovations e, so a Gauss-Newton step is a linear fit.

#include "identify/subspace/kalman_gain.hpp"

#include <cmath>

#include "core/linalg.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::subspace {
namespace {

/// The filter for the misses under one gain.
struct GainTrial {
  Matrix gain;
  ModalForm filter{};
  Matrix basis{};
  Matrix innovations{};
  Vector variance{};
  double loss = HUGE_VAL;
};

GainTrial try_gain(const ModalForm& plant, const Records& misses, Matrix gain, double radius) {
  GainTrial trial{std::move(gain)};
  std::optional<Sections> split =
      split_into_sections(plant.transition() - times(trial.gain, plant.C), plant.C);
  const auto leaves = [&](const Section& section) { return section.within(radius) != section; };
  if (!split || std::ranges::any_of(split->sections, leaves)) return trial;
  trial.basis = std::move(split->basis);
  trial.filter = {{.offset = false, .one_step = true},
                  std::move(split->sections),
                  eliminate(trial.basis, trial.gain),
                  times(plant.C, trial.basis),
                  Matrix(plant.C.rows(), 0)};
  trial.innovations = residuals(trial.filter, misses);
  trial.variance = error_variance(trial.innovations, misses.seen, misses.floor);
  trial.loss = trial.variance.array().log().sum() * static_cast<double>(misses.rows());
  return trial;
}

Matrix newton_step(const GainTrial& at, Records misses) {
  misses.outputs = at.innovations;
  ModalForm change = at.filter;
  change.G.setZero();
  const Noise noise{at.variance, at.variance, tuning::kFreedom};
  return times(at.basis,
               refine({change, noise}, misses, {.free = Free::kLinear, .most_passes = 1}).form.G);
}

}  // namespace

Matrix fit_kalman_gain(const ModalForm& plant, const Records& records, double radius) {
  Records misses = records;
  misses.outputs = residuals(plant, records);
  // A guess would pass for a reading, so the last miss that was seen stands in for it.
  hold_unseen(misses.outputs, records.seen);
  const Matrix none = Matrix::Zero(plant.order(), plant.C.rows());
  GainTrial best = try_gain(plant, misses, none, 1);
  for (int round = 0; round < tuning::kGainRounds && std::isfinite(best.loss); ++round) {
    Matrix step = newton_step(best, misses);
    GainTrial next;
    for (int halvings = 0; halvings < 8 && !(next.loss < best.loss); ++halvings, step /= 2) {
      next = try_gain(plant, misses, best.gain + step, radius);
    }
    // From no gain, a slow plant's steps fall far short.
    for (step *= 2; next.loss < best.loss; step *= 3) {
      GainTrial further = try_gain(plant, misses, next.gain + step, radius);
      if (!(further.loss < next.loss)) break;
      next = std::move(further);
    }
    // White misses need no gain, and a gain that is all noise would only blunt the alarms.
    const double price = round == 0 ? tuning::kEffectPrice * static_cast<double>(none.size()) : 0;
    const double gained = best.loss - next.loss - price;
    if (gained > 0) best = std::move(next);
    if (!(gained > tuning::kSettledShare * misses.seen.sum())) break;
  }
  return best.gain;
}

}  // namespace robsid::subspace
