#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/log/request.hpp"
#include "io/text/layout.hpp"

namespace robsid::io {

/// Turns records of sealed text into rows of slots, for one thread.
class RowParser {
 public:
  enum class Outcome : std::uint8_t {
    kRow,
    /// A row without cells, or the header again. Stamps show whether time passed here; without
    /// them it is a row of missing values, which no step crosses.
    kHole,
    kSkipped,  ///< A blank line or a comment.
    kBad,      ///< problem() says why.
  };

  /// All the arguments must outlive it.
  RowParser(const Dialect& dialect, std::span<const Profile> columns, const Request& request,
            const MissingCells& missing, RunLabels* labels);

  /// Parses the record at `next` into `row`, and moves `next` to the record after it.
  Outcome parse(const char*& next, const char* end, double* row);

  /// Such as `column 2 ("flow"): "1.O7" is not a number`.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// The stamp of the last row as it is written, while its text lasts.
  [[nodiscard]] std::string_view stamp_text() const {
    const auto& time = request_->time;
    if (!time) return "";
    return time->clock_column ? reader_.joined_stamp() : cells_[time->column];
  }
  [[nodiscard]] int stamp_decimals() const { return reader_.decimals(); }

 private:
  /// What to do with one column of the file.
  struct Field {
    Index slot = -1;        ///< Of a number, or of a stamp that is a plain number.
    char decimal_mark = 0;  ///< 0 if scan_number() cannot read the column.
  };

  const char* parse_quickly(const char* next, const char* end, double* row);
  Outcome parse_carefully(const char*& next, const char* end, double* row);
  bool read_number(const Field& field, std::string_view cell, double* row);
  bool read_stamp_and_run(double* row);

  const Dialect* dialect_;
  const Request* request_;
  CellReader reader_;
  std::vector<Field> fields_;
  std::size_t fewest_cells_ = 0;
  Cells cells_;
  std::string problem_;
};

}  // namespace robsid::io
