#include "robsid/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/names.hpp"
#include "core/steps.hpp"

namespace robsid {
namespace {

std::string timed_name(const std::string& name, Index back) {
  return back == 0 ? name + "[t]" : fmt::format("{}[t{:+}]", name, -back);
}

std::vector<std::string> lagged_names(const Model& model) {
  const bool timed = history(model.structure) > 1 || model.structure.direct;
  std::vector<std::string> names;
  for (const Tap& tap :
       regressor_taps(model.structure, std::ssize(model.states), std::ssize(model.inputs))) {
    const std::string& name = signal_name(model, tap.column);
    names.push_back(timed ? timed_name(name, tap.back - 1) : name);
  }
  return names;
}

std::vector<std::string> state_and_input_names(const Model& model) {
  std::vector<std::string> names = state_names(model);
  for (Index input = 0; input < std::ssize(model.inputs); ++input) {
    const Index delay = model.structure.delay[input];
    names.push_back(delay > 0 ? timed_name(model.inputs[input], delay) : model.inputs[input]);
  }
  return names;
}

}  // namespace

std::string_view to_string(ModelKind kind) {
  return kind == ModelKind::kLags ? "lags" : "state-space";
}

std::vector<std::string> state_names(const Model& model) {
  if (model.structure.kind() == ModelKind::kLags) return model.states;
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(model.states, name) + std::ranges::count(model.inputs, name) > 0;
  };
  std::vector<std::string> names;
  for (Index state = 0; state < model.structure.order; ++state) {
    if (state < model.C.rows() &&
        (model.C.row(state) - Vector::Unit(model.C.cols(), state).transpose()).isZero(1e-12)) {
      names.push_back(model.states[state]);
      continue;
    }
    names.push_back(fmt::format("s{}", state + 1));
    while (is_taken(names.back())) names.back() += '_';
  }
  return names;
}

std::vector<std::string> regressor_names(const Model& model) {
  std::vector<std::string> names = model.structure.kind() == ModelKind::kLags
                                       ? lagged_names(model)
                                       : state_and_input_names(model);
  if (model.structure.offset) names.emplace_back("offset");
  return names;
}

}  // namespace robsid
