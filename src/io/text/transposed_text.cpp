#include <algorithm>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "io/text/layout.hpp"
#include "io/text/separator.hpp"

namespace robsid::io {

Bytes transposed_text(const Bytes& bytes, const std::string& name, const LogOptions& options) {
  const TextSample sample(bytes, name);
  const char separator = find_separator(sample, options);
  const std::vector<Line> head = sample.head(separator);
  require(!head.empty(), "{} is empty", name);
  std::string content = bytes.read({head.front().offset, bytes.size()});
  std::vector<Line> lines = split_lines(seal(content), head.front().offset, separator);
  std::size_t width = 0;
  for (const Line& line : lines) width = std::max(width, filled_width(line.cells));
  // Comments and titles.
  std::erase_if(lines, [&](const Line& line) {
    return filled_width(line.cells) < std::min<std::size_t>(2, width);
  });
  for (const Line& line : lines) {
    if (line.cells.size() >= width) continue;
    refuse("{}, line {}: it has {}, but others have {}", name, line_number(bytes, line.offset),
           counted(std::ssize(line.cells), "cell"), width);
  }

  std::string text = fmt::format("sep={}\n", separator);
  for (std::size_t col = 0; col < width; ++col) {
    for (const Line& line : lines) {
      const std::string_view cell = line.cells[col];
      const bool needs_quotes = cell.empty() || cell.find(separator) != std::string_view::npos ||
                                std::ranges::any_of(cell, is_line_end);
      const std::string_view quote = needs_quotes ? "\"" : "";
      text.append(quote).append(cell).append(quote).push_back(separator);
    }
    text.back() = '\n';
  }
  return Bytes(std::move(text));
}

}  // namespace robsid::io
