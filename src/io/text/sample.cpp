#include "io/text/sample.hpp"

#include <algorithm>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/encoding.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {
namespace {

constexpr Index kHeadLines = 200;  // Comments and blank lines aside.
constexpr Index kHeadBytes = 64 << 10;
constexpr Index kFewestHeadLines = 12;
constexpr Index kLaterStretches = 8;
constexpr Index kStretchLines = 16;

struct LineCounts {
  Index bytes = 0;
  Index filled = 0;
  Index blank = 0;
};

/// Counts the lines at the start of sealed text until `most` of them are neither blank nor
/// comments.
LineCounts count_lines(std::string_view text, Index most) {
  LineCounts counts;
  const char* next = text.data();
  while (next < text.end() && counts.filled < most) {
    const std::string_view line = trim({next, find_line_end(next)});
    counts.blank += static_cast<Index>(line.empty());
    counts.filled += static_cast<Index>(!line.empty() && !is_comment(line));
    next = skip_line_end(find_line_end(next), text.end());
  }
  counts.bytes = next - text.data();
  return counts;
}

}  // namespace

std::vector<Line> split_lines(std::string_view text, Index offset, char separator) {
  std::vector<Line> lines;
  Cells cells;
  for (const char* next = text.data(); next < text.end();) {
    const bool comment = is_comment({next, find_line_end(next)});
    const char* stop =
        comment ? find_line_end(next) : split_record(next, text.end(), separator, cells);
    if (comment || !cells.empty()) {
      lines.push_back(
          {offset + (next - text.data()), {next, stop}, comment ? Cells() : cells, comment});
    }
    next = skip_line_end(stop, text.end());
  }
  return lines;
}

std::string_view read_whole_lines(const Bytes& bytes, Range& range, std::string& block) {
  const Index before = range.begin > 0 ? 1 : 0;
  bytes.read({range.begin - before, range.end}, block);
  if (range.end < bytes.size()) block.erase(block.find_last_of("\r\n") + 1);
  std::string_view text = seal(block);
  if (before > 0) text = {skip_line_end(find_line_end(text.data()), text.end()), text.end()};
  range.begin += text.data() - block.data() - before;
  return text;
}

Index line_number(const Bytes& bytes, Index offset) {
  constexpr Index kBlockBytes = 1 << 20;
  Index feeds = 0;
  Index lone_returns = 0;
  Index returns = 0;
  std::string block;
  for (Index start = 0; start < offset; start += kBlockBytes) {
    bytes.read({start, std::min(offset, start + kBlockBytes)}, block);
    feeds += std::ranges::count(block, '\n');
    if (returns == 0 && block.find('\r') == std::string::npos) continue;
    for (const char c : block) {
      if (c != '\r' && c != '\n') lone_returns += returns;
      returns = c == '\r' ? returns + 1 : 0;
    }
  }
  return 1 + feeds + lone_returns + returns;
}

void refuse_long_line(const std::string& name) {
  refuse("{} has a line of over {} MiB, which is the limit", name, kMaxLineBytes >> 20U);
}

TextSample::TextSample(const Bytes& bytes, const std::string& name) {
  read_head(bytes, name);
  read_later(bytes);
}

void TextSample::read_head(const Bytes& bytes, const std::string& name) {
  std::string& block = blocks_.emplace_back();
  std::string_view text;
  LineCounts counts;
  for (Index size = kHeadBytes;; size *= 4) {
    bytes.read({0, size}, block);
    if (const std::size_t nul = block.find('\0'); nul < kHeadBytes / 16) {
      refuse("{}, line {}: {}", name, line_number(bytes, text_prefix(block)), not_text_message());
    }
    Range range{0, size};
    text = read_whole_lines(bytes, range, block);
    counts = count_lines(text, kHeadLines);
    if (size >= bytes.size() || counts.filled >= kFewestHeadLines) break;
    if (size >= kMaxLineBytes && counts.filled > 0) break;
    if (size >= kMaxLineBytes) refuse_long_line(name);
  }
  text = text.substr(0, counts.bytes);
  if (const auto valid = static_cast<Index>(text_prefix(text)); valid < counts.bytes) {
    refuse("{}, line {}: {}", name, line_number(bytes, valid), not_text_message());
  }
  take(text, kByteOrderMark);
  if (std::string_view rest = text; take(rest, "sep=") || take(rest, "\"sep=")) {
    if (!is_line_end(rest.front())) declared_separator_ = parse_separator(rest.substr(0, 1));
    text = {skip_line_end(find_line_end(text.data()), text.end()), text.end()};
  }
  head_ = {text.data() - block.data(), text};
  is_double_spaced_ = 2 * counts.blank > counts.filled;
  short_line_bytes_ = std::max<Index>(1, counts.bytes / std::max<Index>(1, counts.filled));
}

void TextSample::read_later(const Bytes& bytes) {
  const Index length =
      std::min((kStretchLines + 2) * short_line_bytes_, 3 * short_line_bytes_ + kHeadBytes);
  const Index first = head_.offset + std::ssize(head_.text);
  Index next = first;
  for (Index stretch = 1; stretch <= kLaterStretches && next < bytes.size(); ++stretch) {
    const Index end = first + (bytes.size() - first) * stretch / kLaterStretches;
    Range range{std::max(next, end - length), end};
    const std::string_view text = read_whole_lines(bytes, range, blocks_.emplace_back());
    const Index lines = count_lines(text, length).filled;
    if (lines == 0) continue;
    later_.push_back({range.begin, text});
    next = range.begin + std::ssize(text);
    short_line_bytes_ = std::min(short_line_bytes_, std::ssize(text) / lines);
  }
}

std::vector<Line> TextSample::head(char separator) const {
  return split_lines(head_.text, head_.offset, separator);
}

std::vector<Line> TextSample::later(char separator) const {
  std::vector<Line> lines;
  for (const auto& [offset, text] : later_) {
    std::ranges::move(split_lines(text, offset, separator), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace robsid::io
