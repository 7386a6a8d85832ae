#include "io/text/row_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "io/encoding.hpp"
#include "io/text/fast_number.hpp"

namespace robsid::io {
namespace {

/// Rows may leave out remarks and other sparse columns at their end. Any other short row may have
/// lost a cell in its middle.
std::size_t fewest_cells(std::span<const Profile> columns, const Request& request) {
  Index last =
      std::max(request.run.value_or(0),
               request.time ? request.time->clock_column.value_or(request.time->column) : 0);
  for (const Index column : request.numbers) last = std::max(last, column);
  for (Index col = last + 1; col < std::ssize(columns); ++col) {
    const std::vector<double>& values = columns[col].values;
    const auto absent =
        std::ranges::count_if(values, [](double value) { return std::isnan(value); });
    if (columns[col].kind != CellKind::kEmpty && 10 * absent <= std::ssize(values)) last = col;
  }
  return last + 1;
}

}  // namespace

RowParser::RowParser(const Dialect& dialect, std::span<const Profile> columns,
                     const Request& request, const MissingCells& missing, RunLabels* labels)
    : dialect_(&dialect),
      request_(&request),
      reader_(request, columns, missing, labels),
      fields_(columns.size()),
      fewest_cells_(fewest_cells(columns, request)),
      cells_(columns.size()) {
  const auto read_as_number = [&](Index column, Index slot) {
    const char mark = columns[column].style.decimal_mark;
    fields_[column] = {slot, mark == dialect.separator ? '\0' : mark};
  };
  for (Index slot = 0; slot < request.time_slot(); ++slot)
    read_as_number(request.numbers[slot], slot);
  if (request.time && request.time->format.kind() == TimeFormat::Kind::kNumber) {
    read_as_number(request.time->column, request.time_slot());
  }
}

RowParser::Outcome RowParser::parse(const char*& next, const char* end, double* row) {
  const bool is_plain = *next != '#' && *next != '%' && *next != '/' && !is_line_end(*next);
  if (const char* stop = is_plain ? parse_quickly(next, end, row) : nullptr) [[likely]] {
    next = skip_line_end(stop, end);
    return Outcome::kRow;
  }
  return parse_carefully(next, end, row);
}

/// One pass over an ordinary row. Returns its line end, or null if there is anything odd about it.
const char* RowParser::parse_quickly(const char* next, const char* end, double* row) {
  const char separator = dialect_->separator;
  std::size_t empty_cells = 0;
  std::string_view* cell = cells_.data();
  for (const Field& field : fields_) {
    const char* stop = nullptr;
    if (field.decimal_mark != 0) {
      while (*next == ' ') ++next;
      stop = scan_number(next, field.decimal_mark, row[field.slot]);
    }
    if (stop != nullptr && (*stop == separator || is_line_end(*stop))) [[likely]] {
      *cell = {next, stop};
    } else {
      stop = read_cell(next, end, separator, *cell);
      empty_cells += static_cast<std::size_t>(cell->empty());
      if (field.slot >= 0 && !read_number(field, *cell, row)) return nullptr;
    }
    next = stop;
    ++cell;
    if (is_line_end(*next)) break;
    ++next;
  }
  while (*next == separator || is_blank(*next)) ++next;
  const bool is_whole = cell == cells_.data() + fields_.size() && is_line_end(*next);
  if (!is_whole || empty_cells == fields_.size() || (empty_cells > 0 && separator == kBlanks))
    return nullptr;
  return read_stamp_and_run(row) ? next : nullptr;
}

RowParser::Outcome RowParser::parse_carefully(const char*& next, const char* end, double* row) {
  std::string_view line(next, find_line_end(next));
  take(line, kByteOrderMark);
  const bool is_preamble = std::ranges::find(dialect_->preamble, line) != dialect_->preamble.end();
  if (is_preamble || is_comment(line)) {
    next = skip_line_end(line.end(), end);
    const bool has_cells =
        dialect_->separator == kBlanks || line.find(dialect_->separator) != std::string_view::npos;
    return is_preamble && has_cells ? Outcome::kHole : Outcome::kSkipped;
  }
  next = skip_line_end(split_record(line.data(), end, dialect_->separator, cells_), end);
  const std::size_t count = cells_.size();
  const std::size_t filled = filled_width(cells_);
  cells_.resize(fields_.size());
  if (filled == 0)
    return count > 0 || dialect_->blank_lines_are_rows ? Outcome::kHole : Outcome::kSkipped;
  if (count < fewest_cells_ || filled > fields_.size()) {
    problem_ =
        fmt::format("the row has {} in place of {}: {}", counted(static_cast<Index>(count), "cell"),
                    fields_.size(), excerpt(line));
    return Outcome::kBad;
  }
  bool is_good = true;
  for (std::size_t col = 0; is_good && col < fields_.size(); ++col) {
    is_good = fields_[col].slot < 0 || read_number(fields_[col], cells_[col], row);
  }
  if (is_good && read_stamp_and_run(row)) return Outcome::kRow;
  problem_ = reader_.problem();
  return Outcome::kBad;
}

bool RowParser::read_number(const Field& field, std::string_view cell, double* row) {
  // In quotes or among padding.
  if (!cell.empty() && field.decimal_mark != 0 &&
      scan_number(cell.data(), field.decimal_mark, row[field.slot]) == cell.end()) {
    return true;
  }
  return field.slot == request_->time_slot() ? reader_.stamp(cell, "", row)
                                             : reader_.number(field.slot, cell, row);
}

bool RowParser::read_stamp_and_run(double* row) {
  if (const auto& time = request_->time; time && fields_[time->column].slot < 0) {
    const std::string_view clock = time->clock_column ? cells_[*time->clock_column] : "";
    if (!reader_.stamp(cells_[time->column], clock, row)) return false;
  }
  return !request_->run || reader_.run(cells_[*request_->run], row);
}

}  // namespace robsid::io
