#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "robsid/table.hpp"

namespace robsid::io {

/// A table whose values are in memory, or else stay in a file until they are needed.
struct StoredTable {
  /// Where a column's first value lies in the file. Text has a fixed width there.
  struct Place {
    Index offset = 0;
    Index bytes = 0;
    const char* encoding = nullptr;
  };

  Table table;
  std::optional<Bytes> file{};
  std::vector<Place> places{};  ///< Ascending.
};

/// Some rows of a table, in memory. The table must outlive it.
class TableTile {
 public:
  TableTile(const StoredTable& stored, Range rows);

  [[nodiscard]] Range rows() const { return rows_; }
  [[nodiscard]] const char* address(Index col, Index row) const {
    const Column& column = stored_->table.columns[col];
    if (!stored_->file) return static_cast<const char*>(column.data) + row * column.stride;
    const bool shared = pieces_.size() == 1;
    return pieces_[shared ? 0 : col].data() + (row - rows_.begin) * column.stride +
           (shared ? stored_->places[col].offset - stored_->places[0].offset : 0);
  }
  [[nodiscard]] const std::string& text(Index col, Index row) const {
    return stored_->file ? texts_[col][row - rows_.begin] : stored_->table.columns[col].text[row];
  }

 private:
  const StoredTable* stored_;
  Range rows_;
  std::vector<std::string> pieces_;  // one per column, or one for all if they lie row after row
  std::vector<std::vector<std::string>> texts_;
};

/// Throws InputError past kMaxFileColumns.
void require_few_enough_columns(Index columns, const std::string& name);

}  // namespace robsid::io
