#pragma once

#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/log/profile.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// How the rows of a text are written.
struct Dialect {
  char separator = ',';
  /// The lines above the first row. Where files were joined, they come again among the rows.
  std::vector<std::string> preamble{};
  bool blank_lines_are_rows = false;  ///< In a single column, that is how a missing value looks.
};

/// All that a sample tells of a text.
struct Layout {
  Dialect dialect{};
  Range rows{};  ///< Their bytes, between the header and any footer.
  Index expected_rows = 0;
  std::vector<Profile> columns{};
  std::vector<Notice> notices{};
};

/// Throws InputError if the text holds no table of numbers, or its header does not fit its rows.
Layout find_layout(const Bytes& bytes, const std::string& name, const LogOptions& options);

/// The same table with its rows as columns.
Bytes transposed_text(const Bytes& bytes, const std::string& name, const LogOptions& options);

}  // namespace robsid::io
