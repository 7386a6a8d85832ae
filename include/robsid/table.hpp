#pragma once

#include <memory>
#include <string>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// A column that another program has parsed: borrowed binary values, or text.
struct Column {
  std::string name{};  ///< Empty if it has none.
  /// The values' type as NumPy spells it: "<f8", "<i4", "|b1", "<M8[ns]" for dates, "<m8[s]" for
  /// durations. Empty for text.
  std::string type{};
  const void* data = nullptr;
  Index stride = 0;                 ///< The distance between rows, in bytes.
  std::vector<std::string> text{};  ///< A cell per row, read like a cell of a file.
  bool is_index = false;  ///< A frame's index is the first choice for the time, and is no state.
};

/// A log in memory, such as a data frame.
struct Table {
  std::string name{};  ///< For messages.
  Index rows = 0;
  std::vector<Column> columns{};
  std::shared_ptr<const void> owner{};  ///< Keeps the borrowed values alive, if need be.
};

}  // namespace robsid
