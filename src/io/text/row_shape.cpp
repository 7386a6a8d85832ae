#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/characters.hpp"
#include "io/log/names.hpp"
#include "io/text/header.hpp"

namespace robsid::io {
namespace {

constexpr std::size_t kShapeLines = 24;

bool is_value(CellKind kind) { return kind != CellKind::kEmpty && kind != CellKind::kText; }

/// Distinct words, or whole numbers that rise.
bool could_be_row_names(const std::vector<const Line*>& rows, CellKind kind) {
  std::set<std::string_view> names;
  double last = -1;
  for (const Line* row : rows) {
    const std::string_view cell = row->cells.front();
    if (!names.insert(cell).second) return false;
    if (kind != CellKind::kNumber) continue;
    const double number = parse_number(cell, {}).value_or(-1);
    if (!std::ranges::all_of(cell, is_digit) || number <= last) return false;
    last = number;
  }
  return true;
}

/// Joins each cell to the one before it where `belongs(before, cell)`.
Cells joined_where(const Cells& cells, bool (*belongs)(std::string_view, std::string_view)) {
  Cells joined;
  for (const std::string_view cell : cells) {
    if (!joined.empty() && belongs(joined.back(), cell)) {
      joined.back() = {joined.back().begin(), cell.end()};
    } else {
      joined.push_back(cell);
    }
  }
  return joined;
}

/// A unit in brackets belongs to the name before it.
Cells with_units_joined(const Cells& cells) {
  return joined_where(cells, [](std::string_view /*before*/, std::string_view cell) {
    return cell.find_first_of("([") == 0;
  });
}

/// In aligned text, a single space lies within a name.
Cells with_words_joined(const Cells& cells) {
  return joined_where(cells, [](std::string_view before, std::string_view cell) {
    return std::string_view(before.end(), cell.begin()) == " ";
  });
}

/// Makes room for a column that the header does not name. Returns whether the names then fit.
bool align(Cells& names, const RowShape& shape, char separator) {
  const std::size_t named = filled_width(names);
  if (names.size() == shape.width || (named >= shape.filled && named <= shape.widest)) return true;
  // LabVIEW names a last column of comments, and gives it no cell.
  if (named == shape.width + 1 && is_remark_name(names[named - 1])) return true;
  if (named + 1 != shape.filled) return false;
  const auto date = std::ranges::adjacent_find(shape.kinds, [](CellKind first, CellKind second) {
    return first == CellKind::kStamp && second == CellKind::kStamp;
  });
  const Index place = date - shape.kinds.begin();
  if (separator == kBlanks && date != shape.kinds.end() && place < std::ssize(names)) {
    names.emplace(names.begin() + place + 1);  // One name for a date and its time of day.
    return true;
  }
  names.emplace(names.begin());
  return shape.has_row_names;
}

}  // namespace

RowShape find_shape(std::span<const Line> lines, const MissingCells& missing) {
  std::map<std::size_t, Index> values_by_width;
  std::vector<std::pair<const Line*, std::vector<CellKind>>> rows;
  for (auto line = lines.rbegin(); line != lines.rend() && rows.size() < kShapeLines; ++line) {
    std::vector<CellKind> kinds;
    for (const std::string_view cell : line->cells) kinds.push_back(classify(cell, missing));
    const Index values = std::ranges::count_if(kinds, is_value);
    if (values == 0) continue;
    values_by_width[kinds.size()] += values;
    rows.emplace_back(&*line, std::move(kinds));
  }
  if (rows.empty()) return {};
  RowShape shape;
  shape.width =
      std::ranges::max_element(values_by_width, {}, [](auto& e) { return e.second; })->first;
  for (const Line& line : lines) {
    if (line.cells.size() < shape.width) continue;
    const bool is_row =
        std::ranges::any_of(line.cells, [](auto cell) { return !!parse_number(cell, {}); });
    shape.widest = std::max(shape.widest, is_row ? line.cells.size() : shape.width);
  }
  std::erase_if(rows, [&](const auto& row) { return row.second.size() != shape.width; });
  std::vector<const Line*> in_order;
  for (const auto& [line, kinds] : rows) {
    shape.filled = std::max(shape.filled, filled_width(line->cells));
    in_order.insert(in_order.begin(), line);
  }
  for (std::size_t col = 0; col < shape.width; ++col) {
    std::map<CellKind, Index> votes = {{CellKind::kEmpty, 0}};
    for (const auto& [line, kinds] : rows) {
      if (kinds[col] == CellKind::kEmpty) continue;
      ++votes[kinds[col] == CellKind::kBadNumber ? CellKind::kNumber : kinds[col]];
    }
    shape.kinds.push_back(
        std::ranges::max_element(votes, {}, [](auto& e) { return e.second; })->first);
  }
  shape.has_row_names = could_be_row_names(in_order, shape.kinds.front());
  return shape;
}

std::optional<std::vector<std::string>> fitting_names(const Line& line, const RowShape& shape,
                                                      char separator) {
  Cells cells = line.cells;
  if (line.is_comment) {
    const auto has = [&](std::string_view part) {
      return line.text.find(part) != std::string_view::npos;
    };
    if (has(": ") || (has("=") && !has("("))) return std::nullopt;  // A detail, not names.
    const char* first =
        line.text.data() + std::min(line.text.find_first_not_of("#%/ "), line.text.size());
    split_record(first, line.text.end() + 1, separator, cells);
  }
  std::vector<Cells> readings = {cells};
  if (separator == kBlanks && cells.size() > shape.width && shape.width > 1) {
    readings.push_back(with_units_joined(cells));
    readings.push_back(with_words_joined(cells));
  } else if (shape.width == 1 && separator == kBlanks && !line.is_comment && cells.size() > 1) {
    readings = {{trim(line.text)}};
  }
  for (Cells& reading : readings) {
    if (!align(reading, shape, separator)) continue;
    std::vector<std::string> names;
    for (const std::string_view cell : reading) {
      const bool is_quoted = cell.size() > 1 && cell.starts_with('\'') && cell.ends_with('\'');
      names.push_back(cell_text(is_quoted ? cell.substr(1, cell.size() - 2) : cell));
    }
    names.resize(std::max(shape.width, filled_width(reading)));
    return names;
  }
  return std::nullopt;
}

}  // namespace robsid::io
