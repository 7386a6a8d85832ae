#include <fmt/core.h>

#include "core/words.hpp"
#include "report/text.hpp"
#include "robsid/summary.hpp"

namespace robsid {
namespace {

std::string time_role(const Dataset& dataset) {
  const Clock& clock = dataset.time.clock;
  std::string text = clock.column.empty() ? "none" : clock.column;
  if (clock.sample_time) text += ", every " + sample_time_text(clock);
  const Index last = dataset.signals.rows() - 1;
  if (!clock.column.empty() && dataset.runs.size() == 1 && !stamp_text(dataset.time, 0).empty() &&
      !stamp_text(dataset.time, last).empty()) {
    text +=
        fmt::format(", from {} to {}", stamp_text(dataset.time, 0), stamp_text(dataset.time, last));
  }
  return text;
}

std::string extent_text(const Dataset& dataset) {
  std::string text = counted(dataset.signals.rows(), "row");
  if (dataset.runs.size() > 1) text += " in " + counted(std::ssize(dataset.runs), "run");
  if (!dataset.time.gaps.empty()) {
    text += fmt::format(", {} in time", counted(std::ssize(dataset.time.gaps), "gap"));
  }
  return text;
}

}  // namespace

std::string summary(const Dataset& dataset) {
  constexpr Index kMostRoleNames = 100;
  std::string text = labelled_line("states", listed(dataset.states, kMostRoleNames));
  text += labelled_line("inputs",
                        dataset.inputs.empty() ? "none" : listed(dataset.inputs, kMostRoleNames));
  text += labelled_line("time", time_role(dataset));
  if (!dataset.ignored.empty()) text += labelled_line("ignored", listed(dataset.ignored));
  return text + labelled_line("log", extent_text(dataset));
}

}  // namespace robsid
