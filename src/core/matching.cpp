#include <cmath>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "core/words.hpp"
#include "robsid/thin.hpp"

namespace robsid {

void require_matching(const Model& model, const Dataset& dataset) {
  require_valid(model);
  if (dataset.states != model.states || dataset.inputs != model.inputs) {
    refuse("the log has states [{}] and inputs [{}], but the model has [{}] and [{}]",
           listed(dataset.states), listed(dataset.inputs), listed(model.states),
           listed(model.inputs));
  }
  require(
      thinning_for(model, dataset) == 1,
      "the model was fitted to a log thinned with every = {}, and this one must be thinned alike",
      model.clock.every);
  // Jitter, or the lengths of the months, move a log's median step by a few per cent.
  constexpr double kTolerance = 0.05;
  const Clock& clock = dataset.time.clock;
  if (clock.sample_time && model.clock.sample_time &&
      std::abs(*clock.sample_time / *model.clock.sample_time - 1) > kTolerance) {
    refuse("the log's sample time is {}, but the model's is {}; a model holds at its own only",
           sample_time_text(clock), sample_time_text(model.clock));
  }
}

}  // namespace robsid
