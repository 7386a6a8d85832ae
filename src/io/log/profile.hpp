#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/tokenizer.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// What a sample of the rows shows of one column.
struct Profile {
  std::string name{};                ///< Empty if it has none.
  CellKind kind = CellKind::kEmpty;  ///< Of most cells that are not missing; never kBadNumber.
  /// Per sampled row, NaN where missing: the number, the stamp's seconds, or a code for the text.
  std::vector<double> values{};
  Index filled = 0;                    ///< The sampled cells that are not missing.
  std::string example{};               ///< A cell of that kind.
  std::vector<std::string> formats{};  ///< For stamps: the patterns that they may be in.
  NumberStyle style{};
  bool is_index = false;    ///< As in Column.
  std::string ambiguous{};  ///< A cell such as 1,234 if nothing tells what its mark means.
};

/// Profiles columns of text. `separator` is the file's, or 0: with a semicolon, commas are decimal.
std::vector<Profile> profile_columns(std::span<const Cells> columns, char separator,
                                     const LogOptions& options);

}  // namespace robsid::io
