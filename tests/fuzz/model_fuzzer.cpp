// A model file that is accepted must be safe to use.
#include <cstdlib>

#include "json_fuzzing.hpp"

void robsid::read_and_use(std::string_view text) {
  const Model model = model_from_json(text);
  if (to_json(model_from_json(to_json(model))) != to_json(model)) std::abort();
  const Dataset log = log_for(model);
  unless_refused([&] { score(model, log); });
  unless_refused([&] { predict(model, log, {.threads = 1}); });
  unless_refused([&] { summary(validate(model, log, {.threads = 1})); });
  unless_refused([&] { simulate(model, {.steps = 20}); });
  unless_refused([&] { time_constants(model), steady_state_gains(model), path_responses(model); });
  // Long delays make a large state, which is slow but no finding.
  if (std::ranges::any_of(model.structure.delay, [](Index delay) { return delay > 30; })) return;
  unless_refused([&] { state_space(model), to_continuous(model); });
}
