#include "robsid/plan.hpp"

#include <algorithm>
#include <cmath>

#include "certify/trials.hpp"
#include "core/require.hpp"
#include "core/valid_model.hpp"

namespace robsid {
namespace {

/// Six round lengths, from about twice the regressors, or the attacks if those are more.
std::vector<Index> default_lengths(const Model& model, const SimulateOptions& simulation) {
  const Index fewest =
      2 * std::max(model.A.cols() + model.B.cols(), simulation.attacks.value_or(0));
  std::vector<Index> lengths;
  for (Index decade = 10; lengths.size() < 6; decade *= 10) {
    for (const Index length : {decade, 2 * decade, 5 * decade}) {
      if (length >= fewest && lengths.size() < 6) lengths.push_back(length);
    }
  }
  return lengths;
}

std::vector<std::string> unmet_assumptions(const Model& model, const Plan& plan,
                                           const SimulateOptions& simulation) {
  std::vector<std::string> unmet;
  if (!is_plain(model)) unmet.emplace_back(kPlainModel);
  if (simulation.attack != Attack::kFeedback) unmet.emplace_back("a feedback attack");
  if (simulation.noise == 0) unmet.emplace_back("noise in every step");
  if (std::ranges::min(plan.input_sizes) == 0) unmet.emplace_back("inputs that move");
  return unmet;
}

void add_theory(Plan& plan, const Model& model, const SimulateOptions& simulation) {
  const Index steps = std::ranges::max(plan.steps);
  plan.attacks =
      simulation.attacks.value_or(std::llround(simulation.share * static_cast<double>(steps)));
  plan.unmet = unmet_assumptions(model, plan, simulation);
  if (!plan.unmet.empty()) return;
  for (const double input_size : plan.input_sizes) {
    plan.theory.push_back(theory(model, {.feedback = feedback_gains(model, simulation),
                                         .start = Matrix::Identity(model.A.rows(), model.A.rows()),
                                         .noise = simulation.noise,
                                         .input_size = input_size,
                                         .steps = steps,
                                         .attacks = plan.attacks,
                                         .confidence = plan.confidence}));
  }
  if (!plan.theory.front().clean_steps) {
    plan.unmet.push_back(fmt::format("A and A + P of spectral norm below 1 (here {:.3g})",
                                     plan.theory.front().alpha_max));
  }
}

}  // namespace

Plan plan(const Model& model, const PlanOptions& options) {
  require_valid(model);
  require_lags_only(model.structure, "a plan");
  Plan result{
      .steps = options.steps,
      .input_sizes = options.input_sizes,
      .has_inputs = !model.inputs.empty(),
      .method = options.method,
      .trials = options.trials,
      .tolerance = options.tolerance.value_or(options.simulation.noise > 0 ? 0.05 : kExactRecovery),
      .confidence = options.confidence};
  require(result.tolerance > 0, "tolerance is {}, but must be positive", result.tolerance);
  require(options.confidence > 0 && options.confidence < 1,
          "confidence is {}, but must be between 0 and 1", options.confidence);
  require(!model.inputs.empty() || options.input_sizes.empty(),
          "input sizes are given, but the model has no inputs");
  require(gain_norm(model) > 0, "A and B are zero, so no error is small beside them");
  if (result.steps.empty()) result.steps = default_lengths(model, options.simulation);
  if (result.input_sizes.empty()) {
    result.input_sizes = model.inputs.empty() ? std::vector{1.0} : std::vector{0.1, 1.0, 10.0};
  }

  const Index lengths = std::ssize(result.steps);
  const Index sizes = std::ssize(result.input_sizes);
  Context context(options.threads, options.progress);
  const auto error = [&](Index trial, Index setting) {
    SimulateOptions simulation = options.simulation;
    simulation.steps = result.steps[setting / sizes];
    simulation.input_size = result.input_sizes[setting % sizes];
    simulation.seed += trial;
    simulation.progress = {};
    return trial_error(model, simulation, options.method) / gain_norm(model);
  };
  const Matrix errors = run_trials(options.trials, lengths * sizes, error, context);
  result.recovery_rate = result.median_error = Matrix(lengths, sizes);
  for (Index setting = 0; setting < errors.cols(); ++setting) {
    result.recovery_rate(setting / sizes, setting % sizes) =
        (errors.col(setting).array() <= result.tolerance).cast<double>().mean();
    result.median_error(setting / sizes, setting % sizes) = percentile(errors.col(setting), 0.5);
  }
  add_theory(result, model, options.simulation);
  return result;
}

}  // namespace robsid
