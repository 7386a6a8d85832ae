#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace robsid::io {

/// A value as Python's repr() writes it.
struct Literal {
  std::string text{};            ///< A string without its quotes and escapes, a number or a name.
  std::vector<Literal> items{};  ///< Of a tuple or a list; a dictionary's keys and values in turn.
  bool is_sequence = false;

  /// A dictionary's value; null if it lacks the key.
  [[nodiscard]] const Literal* find(std::string_view key) const;
};

/// The literal that UTF-8 `text` starts with; nothing if it is malformed.
std::optional<Literal> parse_literal(std::string_view text);

}  // namespace robsid::io
