#include "io/text/separator.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "core/characters.hpp"
#include "io/text/cells.hpp"

namespace robsid::io {
namespace {

constexpr std::size_t kJudgedLines = 16;
constexpr std::ptrdiff_t kJudgedBytes = 300;

/// The bytes near the start of a line that make no value.
Index unread_bytes(const Line& line, const MissingCells& missing) {
  Index unread = 0;
  for (std::size_t col = 0; col < line.cells.size(); ++col) {
    const std::string_view cell = line.cells[col];
    const std::ptrdiff_t room = kJudgedBytes - (cell.data() - line.text.data());
    if (room <= 0) break;
    const CellKind kind = classify(cell, missing);
    // "5 200" is rather two halves of "1,5 200,5" than a number, and "05" the rest of "1,05".
    const bool is_split =
        kind == CellKind::kNumber && (cell.find(' ') != std::string_view::npos ||
                                      (col == 1 && line.cells.size() == 2 && cell.size() > 1 &&
                                       cell[0] == '0' && std::ranges::all_of(cell, is_digit)));
    if (is_split || kind == CellKind::kText || kind == CellKind::kBadNumber) {
      unread += std::min(room, std::ssize(cell));
    }
  }
  return unread;
}

bool is_all_text(const Line& line, const MissingCells& missing) {
  return std::ranges::none_of(line.cells, [&](std::string_view cell) {
    return classify(cell, missing) == CellKind::kNumber;
  });
}

/// Lower is better: the bytes that make no value, then whether no line of names fits the rows.
std::tuple<Index, bool> misfit(const TextSample& sample, char separator,
                               const MissingCells& missing) {
  std::vector<Line> lines = sample.head(separator);
  std::erase_if(lines,
                [](const Line& line) { return line.is_comment || filled_width(line.cells) == 0; });
  const auto first_row = std::ranges::find_if_not(lines, [&](const Line& line) {
    return line.text.find_first_of("0123456789") == std::string_view::npos;
  });
  const std::span<const Line> rows(first_row, lines.end());
  const auto judged = rows.last(std::min((rows.size() + 1) / 2, kJudgedLines));
  std::map<std::size_t, Index> widths;
  for (const Line& line : judged) ++widths[line.cells.size()];
  const auto usual = std::ranges::max_element(widths, {}, [](auto& entry) { return entry.second; });
  const std::size_t width = widths.empty() ? 1 : usual->first;
  if (width == 1 && separator != kBlanks) return {std::numeric_limits<Index>::max(), true};

  Index unread = 0;
  for (const Line& line : judged) unread += unread_bytes(line, missing);
  const auto top = std::span(lines).first(std::min(lines.size(), kJudgedLines));
  const bool has_names = std::ranges::any_of(top, [&](const Line& line) {
    return line.cells.size() == width && is_all_text(line, missing);
  });
  // Blanks also split free text into numbers, so they must win clearly.
  return {separator == kBlanks ? 2 * unread : unread, !has_names};
}

}  // namespace

char find_separator(const TextSample& sample, const LogOptions& options) {
  if (!options.separator.empty()) return parse_separator(options.separator);
  if (sample.declared_separator() != 0) return sample.declared_separator();
  const MissingCells missing(options.missing);
  char best = kBlanks;
  std::tuple least{std::numeric_limits<Index>::max(), false};
  for (const char separator : kSeparators) {
    if (separator != kBlanks && !sample.has(separator)) continue;
    if (least == std::tuple(0, false)) break;  // Nothing could fit better.
    if (const auto score = misfit(sample, separator, missing); score < least) {
      least = score;
      best = separator;
    }
  }
  return best;
}

}  // namespace robsid::io
