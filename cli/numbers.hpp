#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace robsid::cli {

/// The number that all of `text` spells in decimal, if it does.
template <class Number>
std::optional<Number> as_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace robsid::cli
