#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/log/request.hpp"
#include "io/log/roles.hpp"
#include "io/text/layout.hpp"
#include "io/text/sample.hpp"

namespace robsid::io {

/// How to read the rows of a stream.
struct StreamLayout {
  Dialect dialect{};
  std::vector<Profile> columns{};
  Request request{};
};

/// Finds a stream's layout from one row and the lines before it, since there is no looking ahead.
class StreamLayoutFinder {
 public:
  StreamLayoutFinder(Model model, LogOptions options);

  /// The layout if `line`, which is sealed, is a row under it. Until there is a first one, other
  /// lines are kept as the header or as notes. Throws InputError once it is plain that the rows
  /// lack the model's columns.
  std::optional<StreamLayout> first_layout(std::string_view line);

  /// The layout that a row alone suggests, for a row that did not parse: its marks or the order of
  /// its date may be the first to show.
  [[nodiscard]] std::optional<StreamLayout> revised(const StreamLayout& layout,
                                                    std::string_view line) const;

  /// For the end of a stream that had no layout: throws InputError if it had rows all the same.
  void require_no_rows() const;

 private:
  [[nodiscard]] StreamLayout layout_of(const Line& row, char separator,
                                       const std::vector<std::string>& names) const;
  std::optional<StreamLayout> try_separator(std::string_view line, char separator);

  Model model_;
  LogOptions options_;
  MissingCells missing_;
  std::vector<std::string> earlier_lines_;
  std::string mismatch_;  ///< Why the last line that looked like a row could not be one.
  int mismatches_ = 0;
};

}  // namespace robsid::io
