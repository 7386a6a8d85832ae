#include "robsid/model.hpp"

#include <fmt/core.h>

#include "core/names.hpp"
#include "core/steps.hpp"

namespace robsid {

std::string_view to_string(ModelKind kind) {
  return kind == ModelKind::kLags ? "lags" : "state-space";
}

std::vector<std::string> regressor_names(const Model& model) {
  const Index states = std::ssize(model.states);
  const bool timed = history(model.structure) > 1;
  std::vector<std::string> names;
  for (const Tap& tap : regressor_taps(model.structure, states, std::ssize(model.inputs))) {
    const std::string& name = signal_name(model, tap.column);
    if (!timed) {
      names.push_back(name);
    } else {
      names.push_back(tap.back == 1 ? name + "[t]" : fmt::format("{}[t-{}]", name, tap.back - 1));
    }
  }
  if (model.structure.offset) names.emplace_back("offset");
  return names;
}

}  // namespace robsid
