#include "io/text/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/characters.hpp"
#include "core/time_format.hpp"
#include "io/time/time_guess.hpp"

namespace robsid::io {
namespace {

constexpr auto kMissingWords = std::to_array<std::string_view>(
    {"nan",    "na",      "n/a",  "n.a.",     "null", "none",     "nat",
     "<na>",   "\\n",     "inf",  "infinity", "∞",    "nan(ind)", "1.#inf",
     "1.#ind", "1.#qnan", "#n/a", "#n/a n/a", "#na",  "#nv",      "#n/d"});
constexpr std::array<std::string_view, 2> kWideSpaces = {"\u00a0", "\u202f"};

bool is_spreadsheet_error(std::string_view cell) {
  return (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
          cell.find(' ') == std::string_view::npos) ||
         (cell.starts_with("###") && cell.find_first_not_of('#') == std::string_view::npos) ||
         cell.starts_with("Err:5");
}

std::string_view trim_wide(std::string_view cell) {
  for (const std::string_view space : kWideSpaces) {
    take(cell, space);
    if (cell.ends_with(space)) cell.remove_suffix(space.size());
  }
  return trim(cell);
}

/// Takes a thousands mark and its three digits, if they come next.
std::string_view take_group(std::string_view& text, char other_mark) {
  std::string_view rest = text;
  const bool marked = take(rest, {&other_mark, 1}) || take(rest, " ") || take(rest, "'") ||
                      take(rest, kWideSpaces[0]) || take(rest, kWideSpaces[1]);
  const std::string_view digits = take_while(rest, is_digit);
  if (!marked || digits.size() != 3) return {};
  text = rest;
  return digits;
}

/// The number in the spelling that std::from_chars reads; empty if it is none.
std::string plain_spelling(std::string_view rest, const NumberStyle& style) {
  std::string plain;
  if (take(rest, "-") || take(rest, "\u2212")) {
    plain += '-';
  } else {
    take(rest, "+");
  }
  const std::string_view whole = take_while(rest, is_digit);
  plain += whole;
  const char other_mark = style.decimal_mark == '.' ? ',' : '.';
  const bool has_other_mark = rest.starts_with(other_mark);
  if (!whole.empty() && whole.size() <= 3 && whole.front() != '0') {
    for (std::string_view group; !(group = take_group(rest, other_mark)).empty();) plain += group;
  }
  const bool has_fraction = take(rest, {&style.decimal_mark, 1});
  if (has_other_mark && !has_fraction && !style.has_groups) return "";
  const std::string_view fraction = take_while(rest, is_digit);
  if (whole.empty() && fraction.empty()) return "";
  if (!fraction.empty()) (plain += '.') += fraction;
  if (rest.empty()) return plain;
  if (rest.find_first_of("eEdD") != 0) return "";
  return (plain += 'e') += rest.substr(1);
}

std::optional<double> convert(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (stop != text.data() + text.size() || text.empty()) return std::nullopt;
  if (error == std::errc()) return std::isfinite(value) ? std::optional(value) : std::nullopt;
  const bool is_tiny =
      text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
  return is_tiny ? 0.0 : kMissing;
}

/// Digits in the main, with at most a short unit or a stray character about them.
bool is_meant_as_number(std::string_view cell) {
  const std::size_t first = cell.find_first_of("0123456789");
  if (first > 4 || std::ranges::any_of(cell.substr(0, first), is_letter)) return false;
  const std::size_t last = cell.find_last_of("0123456789");
  const std::string_view core = cell.substr(first, last - first);
  const bool has_point = core.find_first_of(".,") != std::string_view::npos;
  const auto strays = std::ranges::count_if(
      core, [](char c) { return is_letter(c) || c == '-' || c == '_' || c == '/' || c == ':'; });
  const bool is_version = std::ranges::count(core, '.') > 1;  // Or an address.
  return !is_version && strays <= (has_point ? 2 : 0) && cell.size() - last <= 10;
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, const NumberStyle& style) {
  if (style.decimal_mark == '.') {
    if (const auto value = convert(cell)) return value;
  }
  if (style.is_boolean && same_letters(cell, "true")) return 1;
  if (style.is_boolean && same_letters(cell, "false")) return 0;
  return convert(plain_spelling(trim_wide(cell), style));
}

std::string plain_digits(double number) {
  std::array<char, 400> text;  // The longest has 309 digits before the point, or 324 after it.
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

MissingCells::MissingCells(std::span<const std::string> more) {
  for (const std::string& list : more) {
    for (const std::string& cell : split_list(list)) {
      if (const auto number = parse_number(cell, {})) {
        numbers_.push_back(*number);
      } else {
        words_.push_back(cell);
      }
    }
  }
}

bool MissingCells::contains(std::string_view cell) const {
  cell = trim_wide(cell);
  if (cell.empty() || is_one_of(cell, words_) || is_spreadsheet_error(cell)) return true;
  if (!take(cell, "-")) take(cell, "+");
  return is_one_of(cell, kMissingWords);
}

void MissingCells::blank_out(std::span<double> values) const {
  for (const double sentinel : numbers_) {
    // A file of single precision holds -999.9 as another number.
    const auto single = static_cast<double>(static_cast<float>(sentinel));
    for (double& value : values) value = value == sentinel || value == single ? kMissing : value;
  }
}

std::optional<double> parse_cell(std::string_view cell, const NumberStyle& style,
                                 const MissingCells& missing) {
  if (cell.empty()) return kMissing;
  if (const auto number = parse_number(cell, style)) return number;
  return missing.contains(cell) ? std::optional(kMissing) : std::nullopt;
}

CellKind classify(std::string_view cell, const MissingCells& missing) {
  if (parse_number(cell, {.is_boolean = true}) || parse_number(cell, {.decimal_mark = ','})) {
    return CellKind::kNumber;
  }
  if (missing.contains(cell)) return CellKind::kEmpty;
  if (!guess_date_patterns(cell).empty()) return CellKind::kStamp;
  return is_meant_as_number(cell) ? CellKind::kBadNumber : CellKind::kText;
}

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> parts;
  for (std::size_t comma = 0; comma != std::string_view::npos; list.remove_prefix(comma + 1)) {
    comma = list.find(',');
    const std::string_view part = trim(list.substr(0, comma));
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

}  // namespace robsid::io
