#include "io/text/tokenizer.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/text/cells.hpp"
#include "io/text/fast_number.hpp"

namespace robsid::io {
namespace {

const char* skip_padding(const char* next, char separator) {
  while (*next == ' ' || (*next == '\t' && separator != '\t')) ++next;
  return next;
}

bool ends_cell(char c, char separator) {
  return c == separator || is_line_end(c) || (separator == kBlanks && c == '\t');
}

const char* find_cell_end(const char* next, char separator) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  for (;;) {
    std::uint64_t word = 0;
    std::memcpy(&word, next, sizeof word);
    // The lowest byte that is flagged is the first separator or control character.
    const std::uint64_t same = word ^ (kEach * static_cast<unsigned char>(separator));
    const std::uint64_t flagged =
        (((same - kEach) & ~same) | ((word - kEach * ('\r' + 1)) & ~word)) & (kEach * 0x80);
    if (flagged == 0) {
      next += sizeof word;
      continue;
    }
    next += std::countr_zero(flagged) / 8;
    if (ends_cell(*next, separator)) return next;
    ++next;
  }
}

/// Whether a line begins with a number or a stamp and a separator, as a row of the log does.
bool starts_like_a_row(const char* line, char separator) {
  if (!is_digit(*line) && *line != '-') return false;
  constexpr std::string_view kInNumbers = "0123456789+-.,:/ eETZ";
  while (*line != separator && kInNumbers.find(*line) != std::string_view::npos) ++line;
  return *line == separator;
}

/// The quote that closes the one at `open`, or null. A stray quote must never swallow later rows.
const char* closing_quote(const char* open, const char* end, char separator) {
  const char* limit = end - 1;
  for (const char* next = open + 1; next < limit; ++next) {
    if (is_line_end(*next)) {
      if (limit - next > kQuoteReach) limit = next + kQuoteReach;
      if (starts_like_a_row(next + 1, separator)) return nullptr;
    } else if (*next == '"') {
      if (next[1] == '"') {
        ++next;
        continue;
      }
      const char* after = separator == kBlanks ? next + 1 : skip_padding(next + 1, separator);
      return ends_cell(*after, separator) ? next : nullptr;
    }
  }
  return nullptr;
}

}  // namespace

std::string_view seal(std::string& text) {
  const std::size_t size = text.size() + (text.ends_with('\n') ? 0 : 1);
  text.append(1 + kScanPadding, '\n');
  return {text.data(), size};
}

const char* read_cell(const char* next, const char* end, char separator, std::string_view& cell) {
  next = skip_padding(next, separator);
  if (*next == '"') {
    if (const char* close = closing_quote(next, end, separator)) {
      cell = trim({next + 1, close});
      return separator == kBlanks ? close + 1 : skip_padding(close + 1, separator);
    }
  }
  const char* const first = next;
  next = find_cell_end(next, separator);
  cell = trim({first, next});
  return next;
}

const char* split_record(const char* next, const char* end, char separator, Cells& cells) {
  cells.clear();
  for (;; ++next) {
    next = skip_padding(next, separator);
    if (is_line_end(*next) && (cells.empty() || separator == kBlanks)) return next;
    next = read_cell(next, end, separator, cells.emplace_back());
    if (is_line_end(*next)) return next;
  }
}

const char* find_line_end(const char* next) { return find_cell_end(next, '\n'); }

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::string cell_text(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    if (take(cell, "\"\"")) {
      text += '"';
    } else if (!take_while(cell, is_line_end).empty()) {
      text += ' ';
    } else {
      text += cell.front();
      cell.remove_prefix(1);
    }
  }
  return text;
}

bool is_comment(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  const std::string_view first_cell = line.substr(0, line.find_first_of(",;|\t "));
  return first_cell.starts_with("##") ? line.find_first_of(",;|\t") != first_cell.size()
                                      : !MissingCells().contains(first_cell);
}

char parse_separator(std::string_view name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "blanks") return kBlanks;
  const char c = name.front();
  require(name.size() == 1 && !is_digit(c) && !is_letter(c) && !is_line_end(c) && c > 0 &&
              name.find_first_of("\".+-") == std::string_view::npos,
          "the separator is \"{}\", but must be tab, blanks or one character that no number holds",
          name);
  return c;
}

}  // namespace robsid::io
