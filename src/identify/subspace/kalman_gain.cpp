// What a free run misses is v[t] = C w[t] + e[t], with w[t+1] = A w[t] + K e[t]. A change dK takes
// C (q - A + K C)^-1 dK e off the innovations e, so a Gauss-Newton step is a linear fit.

#include "identify/subspace/kalman_gain.hpp"

#include <cmath>
#include <utility>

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

/// The gain of a filter that expects every state to be pushed by about as much as a reading errs.
Matrix quick_gain(const ModalForm& plant) {
  constexpr int kRiccatiSteps = 30;
  const Matrix a = plant.transition();
  const Vector pushes = (plant.C.colwise().squaredNorm().array() + 1e-6).inverse();
  Matrix covariance = pushes.asDiagonal();
  Matrix gain;
  for (int step = 0; step < kRiccatiSteps; ++step) {
    const Matrix shown = times(plant.C, covariance);
    Matrix innovation = times_transposed(shown, plant.C);
    innovation.diagonal().array() += 1;
    gain = times(a, eliminate(innovation, shown).transpose());
    covariance = times_transposed(times(a - times(gain, plant.C), covariance), a);
    covariance = ((covariance + covariance.transpose()) / 2).eval();
    covariance.diagonal() += pushes;
  }
  return gain;
}

/// The first step must gain `price`.
GainTrial descended(const ModalForm& plant, const Records& misses, GainTrial best, double radius,
                    double price) {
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
    const double gained = best.loss - next.loss - std::exchange(price, 0);
    if (gained > 0) best = std::move(next);
    if (!(gained > tuning::kSettledShare * misses.seen.sum())) break;
  }
  return best;
}

}  // namespace

Matrix fit_kalman_gain(const ModalForm& plant, const Records& records, double radius) {
  Records misses = records;
  misses.outputs = residuals(plant, records);
  // A guess would pass for a reading, so the last miss that was seen stands in for it.
  hold_unseen(misses.outputs, records.seen);
  const Matrix none = Matrix::Zero(plant.order(), plant.C.rows());
  // White misses need no gain, and a gain that is all noise would only blunt the alarms.
  const double price = tuning::kEffectPrice * static_cast<double>(none.size());
  const GainTrial best = descended(plant, misses, try_gain(plant, misses, none, 1), radius, price);
  if (overdispersion(misses.outputs, misses.seen) < tuning::kSmoothMisses) return best.gain;
  // From no gain, the steps for a plant that integrates may all lead outside the unit circle.
  GainTrial quick = try_gain(plant, misses, quick_gain(plant), radius);
  if (!(quick.loss < best.loss - price)) return best.gain;
  return descended(plant, misses, std::move(quick), radius, 0).gain;
}

}  // namespace robsid::subspace
