#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

using TextRow = std::vector<std::string>;

/// Rows in aligned columns, indented by two. `align` has an 'l' or an 'r' per column, and its last
/// letter holds for the rest.
std::string text_table(std::span<const TextRow> rows, std::string_view align);

/// A matrix under `title`, with its names, in as many blocks of columns as a terminal needs.
std::string matrix_text(std::string_view title, MatrixView matrix,
                        std::span<const std::string> row_names,
                        std::span<const std::string> column_names);

/// One line such as "states     level, flow", wrapped where it is long.
std::string labelled_line(std::string_view label, std::string_view text);

}  // namespace robsid
