#include "identify/redundancy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/names.hpp"
#include "core/steps.hpp"

namespace robsid {

std::vector<Notice> redundancy_notices(const Model& model, std::span<const Redundancy> redundant) {
  if (redundant.empty()) return {};
  const Index states = std::ssize(model.states);
  const std::vector<Tap> taps = regressor_taps(model.structure, states, std::ssize(model.inputs));
  const std::vector<std::string> names = regressor_names(model);
  const auto signal = [&](Index regressor) -> const std::string& {
    return signal_name(model, taps[regressor].column);
  };

  std::vector<Notice> notices;
  for (const auto& [regressor, combines] : redundant) {
    // The further lags of a signal would only repeat its notice.
    const std::string& name = signal(regressor);
    if (std::ranges::any_of(notices,
                            [&](const Notice& notice) { return notice.columns[0] == name; }))
      continue;
    if (combines.empty() || combines[0] == std::ssize(taps)) {
      notices.push_back({"constant",
                         fmt::format("\"{}\" is constant, so the log says nothing of its effect; "
                                     "its coefficients are set to zero.",
                                     name),
                         {name}});
      continue;
    }
    Notice notice{"collinear", "", {name}};
    std::string others;
    for (const Index other : combines) {
      others += fmt::format("{}\"{}\"", others.empty() ? "" : ", ", names[other]);
      if (std::ranges::find(notice.columns, signal(other)) == notice.columns.end())
        notice.columns.push_back(signal(other));
    }
    notice.message = fmt::format(
        "\"{}\" follows from {} in this log, so their effects cannot be told apart; its "
        "coefficients are set to zero.",
        names[regressor], others);
    notices.push_back(std::move(notice));
  }
  return notices;
}

}  // namespace robsid
