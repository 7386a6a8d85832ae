#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/sample.hpp"

namespace robsid::io {

/// What the rows of a table look like.
struct RowShape {
  std::size_t width = 0;          ///< The usual number of cells.
  std::size_t filled = 0;         ///< The cells up to the last that is not always empty.
  std::size_t widest = 0;         ///< The most cells of a row.
  std::vector<CellKind> kinds{};  ///< Per cell: a number, a stamp, text or empty.
  bool has_row_names = false;     ///< Whether the first cells could be R's row names.
};

/// Judges by the lines with values in them; the width is 0 if there are none.
RowShape find_shape(std::span<const Line> lines, const MissingCells& missing);

/// A name per column if `line` could be the header of such rows. It may be a comment, be one name
/// short, or between blanks hold names with spaces.
std::optional<std::vector<std::string>> fitting_names(const Line& line, const RowShape& shape,
                                                      char separator);

/// Where the table starts among the first lines of a file.
struct TableTop {
  std::optional<std::size_t> header{};
  std::size_t first_row = 0;         ///< The number of lines if there is no row.
  std::vector<std::string> names{};  ///< Empty without a header.
};

TableTop find_top(std::span<const Line> lines, const RowShape& shape, char separator,
                  const MissingCells& missing);

}  // namespace robsid::io
