#include "io/text/header.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/characters.hpp"
#include "io/log/names.hpp"

namespace robsid::io {
namespace {

/// What a line holds in the columns where rows have values.
struct Census {
  Index columns = 0;
  Index values = 0;        ///< Of the column's kind.
  Index fractions = 0;     ///< Numbers among them that are not whole.
  Index typos = 0;         ///< Bad numbers and bad stamps.
  Index words = 0;         ///< Other text.
  Index units = 0;         ///< The words that are units.
  bool has_title = false;  ///< Whether the first cell introduces the rest, as "Transform:" does.
};

Census take_census(const Line& line, const RowShape& shape, const MissingCells& missing) {
  Census census;
  for (std::size_t col = 0; col < shape.width; ++col) {
    const CellKind wanted = shape.kinds[col];
    if (wanted == CellKind::kEmpty || wanted == CellKind::kText) continue;
    ++census.columns;
    const std::string_view cell = col < line.cells.size() ? line.cells[col] : "";
    const CellKind kind = classify(cell, missing);
    if (kind == CellKind::kEmpty) continue;
    if (kind == wanted) {
      ++census.values;
      census.fractions += static_cast<Index>(cell.find_first_of(".,:/") != std::string_view::npos);
    } else if (!is_unit(cell) && (kind != CellKind::kText || is_digit(cell.front()))) {
      ++census.typos;
    } else {
      ++census.words;
      census.units += static_cast<Index>(is_unit(cell));
      census.has_title |= col == 0 && (wanted == CellKind::kStamp || cell.ends_with(':') ||
                                       time_name(cell) != TimeName::kNo);
    }
  }
  return census;
}

/// pandas writes 0, 1, 2, ... above the columns of a frame without names.
bool counts_the_columns(std::span<const Line> lines) {
  const Cells& cells = lines.front().cells;
  const std::size_t skipped = !cells.empty() && cells.front().empty() ? 1 : 0;
  for (std::size_t col = skipped; col < cells.size(); ++col) {
    if (cells[col] != std::to_string(col - skipped)) return false;
  }
  const auto has_point = [](const Line& line) {
    return line.text.find('.') != std::string_view::npos;
  };
  return cells.size() > 1 && (skipped == 1 || std::ranges::any_of(lines, has_point));
}

/// A line that is all values; a date or a number alone on a line may be a title.
bool is_plainly_a_row(const Line& line, const RowShape& shape, const MissingCells& missing) {
  if (line.is_comment || line.cells.size() < shape.filled) return false;
  const Census census = take_census(line, shape, missing);
  return census.words + census.typos == 0 && census.values >= std::min<Index>(2, census.columns);
}

/// Above the first good row, a line is a bad row, and so an error, unless it is plainly a note.
bool is_a_bad_row(const Line& line, const RowShape& shape, const MissingCells& missing) {
  if (line.is_comment) return false;
  const Census census = take_census(line, shape, missing);
  if (census.values + census.typos == 0 || census.has_title) return false;
  if (census.words == 0) return true;
  return (census.units < census.words || census.fractions > 0) && census.words <= census.values;
}

/// Single letters are names as often as units, so they count only if all the rest are units too.
bool are_units(const std::set<std::string_view>& cells) {
  const auto plain_units = std::ranges::count_if(cells, [](std::string_view cell) {
    return is_unit(cell) && (cell.size() > 1 || !is_letter(cell.front()));
  });
  return std::ranges::all_of(cells, is_unit) || 2 * plain_units >= std::ssize(cells);
}

/// Higher is likelier: text before numbers, names before units, plain lines before comments, and
/// then the most names.
using HeaderRank = std::tuple<bool, bool, bool, bool, Index>;

std::optional<HeaderRank> header_rank(const Line& line, const std::vector<std::string>& names,
                                      const RowShape& shape, const MissingCells& missing) {
  const Census census = take_census({.cells = Cells(names.begin(), names.end())}, shape, missing);
  const bool is_numbered = census.fractions == 0 && census.words > 0 && !names[0].ends_with(':');
  const bool names_time = time_name(names[0]) != TimeName::kNo && !names[0].ends_with(':');
  // Names may start with digits, as "10TI101" does; but alone, such a cell is a bad number.
  const bool has_no_values = census.values == 0 && (census.typos == 0 || census.columns > 1);
  const bool is_mostly_words = census.words > census.values || is_numbered;
  if (!has_no_values && !names_time && (!is_mostly_words || census.typos > census.words)) return {};

  std::set<std::string_view> distinct(names.begin(), names.end());
  distinct.erase("");
  const bool reaches_last_column = !names[shape.filled - 1].empty();
  if (!reaches_last_column && 2 * std::ssize(distinct) <= census.columns) return {};
  return HeaderRank{census.values == 0 || names_time, census.words > 0, !are_units(distinct),
                    !line.is_comment, std::ssize(distinct)};
}

}  // namespace

TableTop find_top(std::span<const Line> lines, const RowShape& shape, char separator,
                  const MissingCells& missing) {
  TableTop top;
  while (top.first_row < lines.size() && !is_plainly_a_row(lines[top.first_row], shape, missing)) {
    ++top.first_row;
  }
  if (top.first_row == 0 && counts_the_columns(lines)) return {.header = 0, .first_row = 1};

  std::optional<HeaderRank> best;
  for (std::size_t index = 0; index < top.first_row; ++index) {
    // Of a block of comments, only the end can be a header.
    if (lines[index].is_comment && index + 2 < top.first_row) continue;
    auto names = fitting_names(lines[index], shape, separator);
    const auto rank = names ? header_rank(lines[index], *names, shape, missing) : std::nullopt;
    // Among equals, descriptions follow the names; but pairs such as "Source,Plant A" precede them.
    if (!rank || rank < best || (rank == best && shape.filled > 2)) continue;
    best = rank;
    top.header = index;
    top.names = std::move(*names);
  }
  const std::size_t first_note = top.header ? *top.header + 1 : 0;
  for (std::size_t index = first_note; index < top.first_row; ++index) {
    const std::size_t width = lines[index].cells.size();
    const bool fits = width == shape.width || (top.header && width > 1);
    if (fits && is_a_bad_row(lines[index], shape, missing)) top.first_row = index;
  }
  return top;
}

}  // namespace robsid::io
