#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/text/tokenizer.hpp"

namespace robsid::io {

/// A record of a file that is not blank.
struct Line {
  Index offset = 0;  ///< Of its first byte.
  std::string_view text{};
  Cells cells{};
  bool is_comment = false;
};

/// The start of a text, and stretches of it from there to its end.
class TextSample {
 public:
  /// Throws InputError if the start is not text, or a line is too long.
  TextSample(const Bytes& bytes, const std::string& name);

  /// Both split their lines at `separator`. The views last as long as the sample.
  [[nodiscard]] std::vector<Line> head(char separator) const;
  [[nodiscard]] std::vector<Line> later(char separator) const;

  [[nodiscard]] bool has(char c) const { return head_.text.find(c) != std::string_view::npos; }
  /// Whether the head is all of the text.
  [[nodiscard]] bool is_whole() const { return later_.empty(); }
  /// What a first line such as "sep=;" says, or 0.
  [[nodiscard]] char declared_separator() const { return declared_separator_; }
  /// Whether blank lines are the rule, and so no rows.
  [[nodiscard]] bool is_double_spaced() const { return is_double_spaced_; }
  /// The length of the shorter lines.
  [[nodiscard]] Index short_line_bytes() const { return short_line_bytes_; }

 private:
  struct Stretch {
    Index offset = 0;
    std::string_view text;
  };

  void read_head(const Bytes& bytes, const std::string& name);
  void read_later(const Bytes& bytes);

  std::deque<std::string> blocks_;
  Stretch head_;
  std::vector<Stretch> later_;
  char declared_separator_ = 0;
  bool is_double_spaced_ = false;
  Index short_line_bytes_ = 1;
};

/// Splits sealed text, which starts at `offset` of its file.
std::vector<Line> split_lines(std::string_view text, Index offset, char separator);

/// Reads the whole lines within `range` into `block`, sealed, and sets where they start.
std::string_view read_whole_lines(const Bytes& bytes, Range& range, std::string& block);

/// The number, from 1, of the line that holds the byte at `offset`.
Index line_number(const Bytes& bytes, Index offset);

[[noreturn]] void refuse_long_line(const std::string& name);

}  // namespace robsid::io
