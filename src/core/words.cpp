#include "core/words.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace robsid {

std::string counted(Index count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (Index place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, 1, ',');
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> names, Index most) {
  std::string text;
  for (Index index = 0; index < std::min(most, std::ssize(names)); ++index) {
    text += (index == 0 ? "" : ", ") + names[index];
  }
  if (std::ssize(names) > most) text += fmt::format(" and {} more", std::ssize(names) - most);
  return text;
}

}  // namespace robsid
