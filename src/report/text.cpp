#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace robsid {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kLabelWidth = 11;

/// The characters of UTF-8 text.
std::size_t display_width(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::vector<std::size_t> column_widths(std::span<const TextRow> rows) {
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t col = 0; col < row.size(); ++col) {
      widths[col] = std::max(widths[col], display_width(row[col]));
    }
  }
  return widths;
}

}  // namespace

std::string text_table(std::span<const TextRow> rows, std::string_view align) {
  const std::vector<std::size_t> widths = column_widths(rows);
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t col = 0; col < row.size(); ++col) {
      const std::string padding(widths[col] - display_width(row[col]), ' ');
      const bool left = align[std::min(col, align.size() - 1)] == 'l';
      text += "  " + (left ? row[col] + padding : padding + row[col]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string matrix_text(std::string_view title, MatrixView matrix,
                        std::span<const std::string> row_names,
                        std::span<const std::string> column_names) {
  std::vector<TextRow> cells(1, {""});
  cells[0].insert(cells[0].end(), column_names.begin(), column_names.end());
  for (Index row = 0; row < matrix.rows; ++row) {
    TextRow& line = cells.emplace_back(TextRow{row_names[row]});
    for (Index col = 0; col < matrix.cols; ++col) {
      line.push_back(fmt::format("{:.6g}", matrix(row, col) + 0.0));  // No "-0".
    }
  }
  const std::vector<std::size_t> widths = column_widths(cells);
  std::string text = fmt::format("{}\n", title);
  for (Index first = 1, last = 1; first <= matrix.cols; first = last) {
    std::size_t width = 2 + widths[0];
    while (last <= matrix.cols && (last == first || width + 2 + widths[last] <= kLineWidth)) {
      width += 2 + widths[last++];
    }
    std::vector<TextRow> block;
    for (const TextRow& line : cells) {
      TextRow& part = block.emplace_back(TextRow{line[0]});
      part.insert(part.end(), line.begin() + first, line.begin() + last);
    }
    text += (first == 1 ? "" : "\n") + text_table(block, "lr");
  }
  return text;
}

std::string labelled_line(std::string_view label, std::string_view text) {
  constexpr std::size_t kRoom = kLineWidth - kLabelWidth;
  std::string lines = fmt::format("{:{}}", fmt::format("{} ", label), kLabelWidth);
  while (text.size() > kRoom) {
    const std::size_t comma = text.rfind(", ", kRoom - 1);
    const bool near_end = comma != std::string_view::npos && comma > 3 * kRoom / 4;
    const std::size_t space = near_end ? comma + 1 : text.rfind(' ', kRoom);
    if (space == std::string_view::npos) break;
    lines += fmt::format("{}\n{:{}}", text.substr(0, space), "", kLabelWidth);
    text.remove_prefix(space + 1);
  }
  return fmt::format("{}{}\n", lines, text);
}

}  // namespace robsid
