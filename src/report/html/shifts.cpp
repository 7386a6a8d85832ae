#include <fmt/core.h>

#include <algorithm>

#include "core/words.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "report/shift_words.hpp"

namespace robsid::html {
namespace {

std::span<const Shift> strongest_shifts(const Evidence& evidence, std::size_t most) {
  return std::span(evidence.shifts).first(std::min(most, evidence.shifts.size()));
}

std::string shift_duration(const Shift& shift, const Dataset& log) {
  return duration_text(log.time.clock, static_cast<double>(shift.end - shift.start + 1));
}

}  // namespace

std::string shifts_finding(const Evidence& evidence) {
  constexpr std::size_t kMostInWords = 3;
  if (evidence.shifts.empty()) return "";
  std::vector<std::string> sentences;
  std::vector<Shift> told;
  std::ranges::copy(strongest_shifts(evidence, kMostInWords), std::back_inserter(told));
  std::ranges::stable_sort(told, {}, &Shift::start);
  for (const Shift& shift : told) {
    sentences.push_back(fmt::format("{} ({}{}).", shift_text(shift, evidence.log),
                                    shift.returns ? "after " : "for the remaining ",
                                    shift_duration(shift, evidence.log)));
  }
  const std::string lead =
      fmt::format("The plant did not hold steady: {} in level{}.",
                  counted(std::ssize(evidence.shifts), "lasting shift"),
                  evidence.log.inputs.empty() ? "" : " that the inputs do not explain");
  return tagged("p class=lead", lead) + bullets(sentences);
}

std::string shifts_table(const Evidence& evidence) {
  constexpr std::size_t kMostInTable = 60;
  if (evidence.shifts.empty()) return "";
  const Dataset& log = evidence.log;
  std::vector<TextRow> rows{{"State", "Change", "From", "To", "Lasts"}};
  for (const Shift& shift : strongest_shifts(evidence, kMostInTable)) {
    rows.push_back({shift.channel, change_text(shift), row_label(log, shift.start),
                    shift.returns ? row_label(log, shift.end) : "the end",
                    shift_duration(shift, log)});
  }
  return tagged("h3", "Lasting shifts") +
         note(
             "In each of these stretches a state keeps to another level, further off than its "
             "usual wandering explains. A fault does that, and so does a change of set point or "
             "load. The clearest come first, and the times are approximate.") +
         table(rows, "llllr");
}

}  // namespace robsid::html
