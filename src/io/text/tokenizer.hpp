#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// All of these scan text that seal() has prepared, up to its `end`.
namespace robsid::io {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';
/// How far quoted text may run on past the end of its line.
inline constexpr std::ptrdiff_t kQuoteReach = 16 << 10;

using Cells = std::vector<std::string_view>;

/// Ends `text` with a line end, so that no scan needs another bound, and pads it for scans that
/// take eight bytes at a time. Returns the text with that line end.
std::string_view seal(std::string& text);

/// Reads the cell at `next`, without its quotes and padding, and stops at the separator or line end
/// after it. A quote that does not close as in RFC 4180 is an ordinary character.
const char* read_cell(const char* next, const char* end, char separator, std::string_view& cell);

/// Splits the record at `next` and stops at its line end. A blank line has no cells.
const char* split_record(const char* next, const char* end, char separator, Cells& cells);

const char* find_line_end(const char* next);

/// Steps over one line end: LF, CR LF, CR CR LF or a lone CR.
inline const char* skip_line_end(const char* next, const char* end) {
  const char* feed = next;
  while (*feed == '\r' && feed + 1 < end && feed - next < 4) ++feed;
  return *feed == '\n' ? feed + 1 : next + 1;
}

/// The number of cells up to the last one that is not empty.
std::size_t filled_width(const Cells& cells);

/// A cell's text, with doubled quotes undone and line breaks as spaces.
std::string cell_text(std::string_view cell);

/// Whether a line starts with #, % or //, and not with a spreadsheet's error such as #N/A.
bool is_comment(std::string_view line);

/// Reads LogOptions::separator, which is not empty. Throws InputError if it cannot be one.
char parse_separator(std::string_view name);

}  // namespace robsid::io
