#include "io/text/layout.hpp"

#include <algorithm>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "io/encoding.hpp"
#include "io/log/log_source.hpp"
#include "io/log/names.hpp"
#include "io/text/header.hpp"
#include "io/text/separator.hpp"
#include "io/text/single_column.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {
namespace {

class LayoutFinder {
 public:
  LayoutFinder(const Bytes& bytes, const std::string& name, const LogOptions& options)
      : bytes_(bytes),
        name_(name),
        options_(options),
        missing_(options.missing),
        sample_(bytes, name),
        separator_(find_separator(sample_, options)),
        head_(sample_.head(separator_)) {}

  Layout find() {
    require(!head_.empty(), "{} is empty", name_);
    require(
        std::ssize(head_.back().cells) <= kMaxFileColumns,
        "{} has {} columns, and the limit is {}; if time runs along the columns, use --transpose",
        name_, head_.back().cells.size(), kMaxFileColumns);
    shape_ = find_shape(head_, missing_);
    require(shape_.width > 0, "{} has no rows of numbers{}; it starts with {}", name_,
            sample_.is_whole() ? "" : " near its start", excerpt(head_[0].text));
    top_ = find_top(head_, shape_, separator_, missing_);
    if (top_.first_row == head_.size()) top_.first_row = top_.header ? *top_.header + 1 : 0;
    require(top_.first_row < head_.size(), "{} has no rows of numbers below its header", name_);
    require_no_unfit_header();
    if (shape_.width == 1) settle_single_column();

    layout_.dialect.separator = separator_;
    layout_.dialect.blank_lines_are_rows = shape_.width == 1 && !sample_.is_double_spaced();
    for (const Line& line : std::span(head_).first(top_.first_row)) {
      layout_.dialect.preamble.emplace_back(line.text);
    }
    note_top();
    layout_.rows = {head_[top_.first_row].offset, bytes_.size()};
    cut_footer();
    const Index lines = layout_.rows.size() / sample_.short_line_bytes();
    layout_.expected_rows = lines + lines / 8 + 16;
    profile();
    return std::move(layout_);
  }

 private:
  /// Names that do not fit the rows must not pass for a title.
  void require_no_unfit_header() const {
    if (top_.header || top_.first_row == 0 || separator_ == kBlanks) return;
    const Line& line = head_[top_.first_row - 1];
    const auto names = std::ranges::count_if(line.cells, [&](std::string_view cell) {
      return classify(cell, missing_) == CellKind::kText && !cell.ends_with(':');
    });
    require(names < 2 || names < std::ssize(line.cells) - 1,
            "{}, line {}: the header has {}, but the rows have {}{}", name_,
            line_number(bytes_, line.offset), counted(std::ssize(line.cells), "name"),
            counted(static_cast<Index>(shape_.filled), "cell"),
            separator_ == ',' && shape_.filled > line.cells.size()
                ? "; decimal commas need quotes or another separator"
                : "");
  }

  void settle_single_column() {
    if (top_.first_row == 0 && starts_with_series_header(head_, name_)) top_ = {0, 1};
    require_plain_decimal_commas(std::span(head_).subspan(top_.first_row), options_, name_);
  }

  void note_skipped(std::span<const Line> lines, std::string_view where) {
    if (lines.empty()) return;
    layout_.notices.push_back({"skipped-lines", fmt::format("{}: skipped {} {}: {}", name_,
                                                            counted(std::ssize(lines), "line"),
                                                            where, excerpt(lines[0].text))});
  }

  void note_top() {
    const std::span above = std::span(head_).first(top_.first_row);
    if (!top_.header) return note_skipped(above, "above the rows");
    note_skipped(above.first(*top_.header), "above the header");
    note_skipped(above.subspan(*top_.header + 1), "of units or notes below the header");
  }

  /// Totals, a closing remark, or a last row that the logger did not finish.
  [[nodiscard]] bool is_footer(const Line& line) const {
    const auto first = std::ranges::find_if_not(line.cells, &std::string_view::empty);
    const bool is_unfinished = line.offset + std::ssize(line.text) == bytes_.size();
    if (is_unfinished && line.cells.size() < shape_.filled) return true;
    const auto column = std::min<std::size_t>(first - line.cells.begin(), shape_.width - 1);
    if (shape_.kinds[column] == CellKind::kText && line.cells.size() >= shape_.filled) return false;
    const bool stands_alone = filled_width(line.cells) == 1 || separator_ == kBlanks;
    const bool is_remark = stands_alone && shape_.filled > 1 && line.cells.size() != shape_.width &&
                           !is_digit(first->front()) &&
                           classify(*first, missing_) != CellKind::kNumber;
    return is_remark || is_statistic_name(*first) ||
           (filled_width(line.cells) == 1 && shape_.filled > 1 &&
            classify(*first, missing_) == CellKind::kText);
  }

  void cut_footer() {
    std::string block;
    for (Index length = 4096;; length *= 8) {
      Range range{std::max(layout_.rows.begin, bytes_.size() - length), bytes_.size()};
      const bool is_all = range.begin == layout_.rows.begin;
      const std::string_view text = read_whole_lines(bytes_, range, block);
      std::vector<Line> lines = split_lines(text, range.begin, separator_);
      std::erase_if(lines, [](const Line& line) { return filled_width(line.cells) == 0; });
      auto footer = lines.end();
      while (footer != lines.begin() && is_footer(*std::prev(footer))) --footer;
      if (footer != lines.begin()) {
        const Line& last = *std::prev(footer);
        layout_.rows.end = last.offset + std::ssize(last.text);
        return note_skipped({footer, lines.end()}, "at the end");
      }
      if (is_all || length > kMaxLineBytes) return;
    }
  }

  void profile() {
    std::vector<Line> rows(head_.begin() + static_cast<Index>(top_.first_row), head_.end());
    std::ranges::move(sample_.later(separator_), std::back_inserter(rows));
    std::vector<Cells> cells(std::max(shape_.width, top_.names.size()));
    for (const Line& row : rows) {
      const std::size_t filled = filled_width(row.cells);
      if (row.offset >= layout_.rows.end || filled == 0 || filled > cells.size()) continue;
      if (row.cells.size() < shape_.filled) continue;
      for (std::size_t col = 0; col < cells.size(); ++col) {
        cells[col].push_back(col < filled ? row.cells[col] : "");
      }
    }
    std::vector<Profile>& columns = layout_.columns = profile_columns(cells, separator_, options_);
    for (std::size_t col = 0; col < top_.names.size(); ++col) columns[col].name = top_.names[col];
    // A separator at the end of each line makes no column.
    while (columns.size() > 1 && columns.back().name.empty() &&
           columns.back().kind == CellKind::kEmpty) {
      columns.pop_back();
    }
    make_names_distinct(columns);
  }

  const Bytes& bytes_;
  const std::string& name_;
  const LogOptions& options_;
  MissingCells missing_;
  TextSample sample_;
  char separator_;
  std::vector<Line> head_;
  RowShape shape_;
  TableTop top_;
  Layout layout_;
};

}  // namespace

Layout find_layout(const Bytes& bytes, const std::string& name, const LogOptions& options) {
  return LayoutFinder(bytes, name, options).find();
}

}  // namespace robsid::io
