#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "robsid/log.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// One line of a stream. Its views last until the next row is read.
struct StreamRow {
  std::span<const double> values{};  ///< The states, then the inputs; NaN where missing.
  std::string_view stamp{};          ///< As it is written; empty without a time column.
  bool follows_gap = false;          ///< Whether no step leads here from the row before.
  Index line = 0;                    ///< From 1.
  std::string_view problem{};        ///< Why the row is bad, if it is. All its values are then NaN.
};

/// Reads the columns of a model from delimited text, a row at a time and in constant memory. It
/// never waits for a later line before it gives a row, so it can follow a live pipe. Gaps in time
/// are judged by the model's clock.
class RowReader {
 public:
  /// Opens `path`, or standard input for "-". Columns are matched as by read_log_for().
  /// `options.progress` is called while the reader waits, and may cancel.
  RowReader(const Model& model, const std::string& path, const LogOptions& options = {});
  RowReader(RowReader&&) noexcept;
  RowReader& operator=(RowReader&&) noexcept;
  ~RowReader();

  /// The next row, or null at the end. A bad row is returned with its `problem`, and reading goes
  /// on. Throws InputError if the stream lacks the model's columns or has another sample time.
  const StreamRow* next();

  /// Whether next() can answer without waiting. When it cannot, it is time to flush any output.
  [[nodiscard]] bool ready() const;

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace robsid
