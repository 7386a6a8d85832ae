// Section VII, corrected. docs/theory.md has the statements and their proofs.

#include <algorithm>
#include <cmath>

#include "certify/trials.hpp"
#include "core/linalg.hpp"
#include "core/require.hpp"
#include "core/valid_model.hpp"
#include "robsid/limits.hpp"
#include "robsid/plan.hpp"

namespace robsid {
namespace {

void require_experiment(const Model& model, const GaussianExperiment& given) {
  require_valid(model);
  require_lags_only(model.structure, "the theory");
  require(is_plain(model), "the theory needs {}", kPlainModel);
  const Index states = model.A.rows();
  const auto require_shape = [&](const char* name, const Matrix& matrix, Index cols) {
    require(matrix.size() == 0 || (matrix.rows() == states && matrix.cols() == cols),
            "{} is {} by {}, but must be {} by {}", name, matrix.rows(), matrix.cols(), states,
            cols);
    require(matrix.allFinite(), "{} has a value that is not finite", name);
  };
  require_shape("feedback", given.feedback, states + model.B.cols());
  require_shape("start", given.start, states);
  require(given.noise > 0 && given.input_size > 0 && std::isfinite(given.noise * given.input_size),
          "noise and input_size are {} and {}, but must be positive and finite", given.noise,
          given.input_size);
  require(given.steps >= 1 && given.steps <= kMaxSimulatedValues,
          "steps is {}, but must be from 1 to {}", given.steps, kMaxSimulatedValues);
  require(given.attacks >= 0 && given.attacks <= given.steps,
          "attacks is {}, but there are {} steps", given.attacks, given.steps);
  require(given.confidence > 0 && given.confidence < 1,
          "confidence is {}, but must be between 0 and 1", given.confidence);
}

/// The extremes of a gain over the clean and the attacked steps, squared.
struct SquaredGains {
  double least = 0;
  double largest = 0;
  double frobenius = 0;
};

SquaredGains squared_gains(const Matrix& clean, const Matrix& feedback, Index first_column) {
  if (clean.size() == 0) return {};
  Matrix attacked = clean;
  if (feedback.size() > 0) attacked += feedback.middleCols(first_column, clean.cols());
  const Vector a = symmetric_eigen(transposed_times(clean, clean)).values;
  const Vector b = symmetric_eigen(transposed_times(attacked, attacked)).values;
  return {std::max(0.0, std::min(a.minCoeff(), b.minCoeff())), std::max(a.maxCoeff(), b.maxCoeff()),
          std::max(a.sum(), b.sum())};
}

/// Theorem 3 by the paper's own route. `energy` bounds E |z|^2.
double theorem3_figure(double regressors, double attacks, double energy, double least_size,
                       double eta) {
  constexpr double kChance = 1.0 / 12;
  const double ball = least_size * least_size * kChance * kChance / 16;
  const double fewest = 10 / (kChance * kChance) *
                        (2 * regressors * std::log(10 / kChance) +
                         regressors / 2 * std::log(energy / (ball * eta * eta)) - std::log(eta));
  return std::ceil(std::max(fewest, attacks * attacks * energy / (eta * ball)));
}

}  // namespace

Theory theory(const Model& model, const GaussianExperiment& experiment) {
  require_experiment(model, experiment);
  const auto states = static_cast<double>(model.A.rows());
  const auto inputs = static_cast<double>(model.inputs.size());
  const double noise = experiment.noise * experiment.noise;
  const double input = experiment.input_size * experiment.input_size;
  const SquaredGains a = squared_gains(model.A, experiment.feedback, 0);
  const SquaredGains b = squared_gains(model.B, experiment.feedback, model.A.cols());
  const Vector start =
      experiment.start.size() > 0 ? symmetric_eigen(experiment.start).values : Vector::Zero(1);
  require(start.minCoeff() >= -1e-12 * start.maxCoeff(), "start must be positive semidefinite");

  Theory bounds{std::sqrt(a.least), std::sqrt(a.largest), std::sqrt(b.largest),
                start.minCoeff(),   start.maxCoeff(),     start.sum()};
  const double trace_gain = states * noise + input * b.frobenius;
  double energy = 0;
  for (Index step = 0; step < experiment.steps; ++step) {
    energy += bounds.gramian_trace + inputs * input;
    bounds.gramian_min = a.least * bounds.gramian_min + noise;
    bounds.gramian_max = a.largest * bounds.gramian_max + noise + input * b.largest;
    bounds.gramian_trace = a.largest * bounds.gramian_trace + trace_gain;
  }
  bounds.singular_max = std::sqrt(energy / (1 - experiment.confidence));
  if (a.largest >= 1) return bounds;

  const double eta = (1 - experiment.confidence) / 3;
  const auto attacks = static_cast<double>(experiment.attacks);
  const double kappa = inputs + (start.sum() + trace_gain / (1 - a.largest)) / noise;
  const double length = (1 + std::sqrt(-2 * std::log(eta))) * std::sqrt(kappa);
  const double fewest = ((states + inputs) * std::log1p(20 * length) - std::log(eta)) / 0.147;
  bounds.clean_steps = std::floor(std::max(fewest, attacks * length / 0.4)) + 1;

  const double least_size = std::sqrt(inputs > 0 ? std::min(noise, input) : noise);
  const auto clean = static_cast<double>(experiment.steps - experiment.attacks - 1);
  if (clean >= fewest) bounds.singular_min = 0.4 * least_size * std::sqrt(clean);
  const double step_energy =
      inputs * input + start.sum() + states * (noise + input * b.largest) / (1 - a.largest);
  bounds.theorem3_clean_steps =
      theorem3_figure(states + inputs, attacks, step_energy, least_size, eta);
  return bounds;
}

}  // namespace robsid
