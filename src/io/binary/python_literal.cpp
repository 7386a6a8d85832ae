#include "io/binary/python_literal.hpp"

#include <charconv>
#include <cstdint>
#include <utility>

#include "core/characters.hpp"
#include "io/encoding.hpp"

namespace robsid::io {
namespace {

/// Moves what follows a backslash from `text` to `result`.
void take_escape(std::string_view& text, std::string& result) {
  const char code = text.front();
  text.remove_prefix(1);
  const std::size_t kind = std::string_view("xuU").find(code);
  if (kind == std::string_view::npos) {
    const std::size_t control = std::string_view("nrt").find(code);
    result += control == std::string_view::npos ? code : "\n\r\t"[control];
    return;
  }
  const std::string_view digits = text.substr(0, 2U << kind);
  text.remove_prefix(digits.size());
  std::uint32_t point = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), point, 16);
  std::string_view bytes(reinterpret_cast<const char*>(&point), sizeof(point));
  Decoder("UTF-32LE").decode(bytes, result);
}

std::optional<Literal> take_string(std::string_view& text) {
  const char quote = text.front();
  text.remove_prefix(1);
  Literal string;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == quote) return string;
    if (next == '\\' && !text.empty()) {
      take_escape(text, string.text);
    } else {
      string.text += next;
    }
  }
  return std::nullopt;
}

std::optional<Literal> take_literal(std::string_view& text, int depth) {  // NOLINT(*-no-recursion)
  constexpr int kDeepest = 32;
  const std::string_view word =
      take_while(text, [](char c) { return is_letter(c) || is_digit(c); });
  // A word before a quote is a prefix, such as Python 2's u.
  if (text.starts_with('\'') || text.starts_with('"')) return take_string(text);
  if (!word.empty()) return Literal{.text = std::string(word)};
  const std::size_t bracket = text.empty() ? 3 : std::string_view("([{").find(text.front());
  if (bracket > 2 || depth > kDeepest) return std::nullopt;
  text.remove_prefix(1);
  Literal sequence{.is_sequence = true};
  while (true) {
    take_while(text, [](char c) { return is_blank(c) || is_line_end(c) || c == ',' || c == ':'; });
    if (take(text, std::string_view(")]}").substr(bracket, 1))) return sequence;
    std::optional<Literal> item = take_literal(text, depth + 1);
    if (!item) return std::nullopt;
    sequence.items.push_back(std::move(*item));
  }
}

}  // namespace

const Literal* Literal::find(std::string_view key) const {
  for (std::size_t index = 0; index + 1 < items.size(); index += 2) {
    if (items[index].text == key) return &items[index + 1];
  }
  return nullptr;
}

std::optional<Literal> parse_literal(std::string_view text) {
  text = trim(text);
  return take_literal(text, 0);
}

}  // namespace robsid::io
