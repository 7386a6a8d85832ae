#include "certify/trials.hpp"

#include <cmath>

#include "certify/tall.hpp"
#include "core/require.hpp"
#include "core/steps.hpp"
#include "identify/structure.hpp"

namespace robsid {

bool is_plain(const Model& model) {
  return history(model.structure) == 1 && !model.structure.offset;
}

double gain_norm(const Model& model) { return std::hypot(model.A.blueNorm(), model.B.blueNorm()); }

double trial_error(const Model& truth, const SimulateOptions& simulation, Method method) {
  const FitOptions options = with_structure(truth.structure, {.method = method, .threads = 1});
  Model error = fit(simulate(truth, simulation).dataset, options).model;
  error.A -= truth.A;
  if (truth.B.size() > 0) error.B -= truth.B;
  return gain_norm(error);
}

Matrix run_trials(Index trials, Index settings, const std::function<double(Index, Index)>& error,
                  Context& context) {
  constexpr Index kMostTrials = 100'000;
  require(trials >= 1 && trials <= kMostTrials, "there are {} trials, but must be from 1 to {}",
          trials, Index{kMostTrials});
  Matrix errors(trials, settings);
  context.parallel_for(errors.size(), [&](Index task) {
    context.report("simulating", static_cast<double>(task) / static_cast<double>(errors.size()));
    errors(task / settings, task % settings) = error(task / settings, task % settings);
  });
  return errors;
}

double percentile(const Vector& values, double share) {
  const double place = share * static_cast<double>(values.size() - 1);
  return std::lerp(ranked_value(values, static_cast<Index>(std::floor(place))),
                   ranked_value(values, static_cast<Index>(std::ceil(place))),
                   place - std::floor(place));
}

}  // namespace robsid
