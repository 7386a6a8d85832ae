#include "report/shift_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "report/text.hpp"

namespace robsid {

std::string change_text(const Shift& shift) {
  const double change = shift.level - shift.usual;
  const double size = std::max(std::abs(shift.usual), std::abs(shift.level));
  const auto order = [](double value) { return static_cast<int>(std::floor(std::log10(value))); };
  const int digits = std::clamp(order(size) - order(std::abs(change)) + 2, 3, 15);
  return fmt::format("{} from a mean of {:.{}g} to {:.{}g}", change > 0 ? "rises" : "falls",
                     shift.usual, digits, shift.level, digits);
}

std::string shift_text(const Shift& shift, const Dataset& log) {
  return fmt::format(
      "{} {} at about {}, and {}", shift.channel, change_text(shift), row_label(log, shift.start),
      shift.returns ? "returns at about " + row_label(log, shift.end + 1) : "stays there");
}

std::string shifted_lines(const Model& model, const Dataset& log, int threads) {
  constexpr Index kMostShifts = 5;
  const std::vector<Shift> found = shifts(model, log, threads);
  std::string text;
  for (Index index = 0; index < std::min(std::ssize(found), kMostShifts); ++index) {
    text += labelled_line(index == 0 ? "shifted" : "", shift_text(found[index], log));
  }
  const Index rest = std::ssize(found) - kMostShifts;
  return rest > 0 ? text + labelled_line("", "and " + counted(rest, "weaker shift")) : text;
}

}  // namespace robsid
