#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/memory.hpp"
#include "robsid/model.hpp"
#include "robsid/table.hpp"
#include "robsid/types.hpp"

namespace robsid {

struct LoadedLog {
  /// A table, or delimited text, which is then read like any text log.
  std::variant<Table, std::string> content{};
  std::vector<std::string> notes{};  ///< What was left out.
};

/// Opens a file that the library cannot read itself: "xlsx", "xls", "parquet", "mat" or "npz".
using Loader = std::function<LoadedLog(const std::string& path, std::string_view format)>;

/// Columns are picked by name (exact case first, then any), by glob ("L_T*"), by number from 1 or
/// by range ("2-5"). One entry may hold several, with commas between them.
///
/// Left alone: a column of dates, or one that is named like time and is mostly monotone, is the
/// time; a row index is ignored; "u", "u1", "u_flow" and the like are inputs; the other columns
/// that are mostly numbers are states.
struct LogOptions {
  std::vector<std::string> states{};
  std::vector<std::string> inputs{};
  bool no_inputs = false;  ///< Takes no column for an input by its name.
  std::vector<std::string> ignore{};
  std::string time{};
  std::string run{};                   ///< A column whose value tells which run a row belongs to.
  bool transpose = false;              ///< Whether time runs along the columns.
  std::vector<std::string> missing{};  ///< More cells that stand for no value: "-999", "Bad".
  std::string time_format{};           ///< As Clock::format; by default found from the stamps.
  std::optional<double> dt{};          ///< The sample time; by default the median step.
  std::string encoding{};              ///< A name that iconv knows; by default UTF-8.
  std::string separator{};  ///< One character, "tab" or "blanks"; by default found from the file.
  std::string decimal{};    ///< "." or ","; by default found from the file.
  int threads = 0;          ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
  Loader loader{};
  MemoryLimit memory{};
};

/// Reads delimited text or .npy files, each at least one run; "-" is standard input. Later files
/// are matched to the first by column name. What was skipped or assumed is told in the notices.
/// Memory is near that of the used columns, or within `options.memory`. Throws InputError, naming
/// the file, line and column, for what is wrong or ambiguous.
Dataset read_log(std::span<const std::string> paths, const LogOptions& options = {});
Dataset read_log(const std::string& path, const LogOptions& options = {});

/// The same for tables in memory. The dataset keeps its own copy.
Dataset read_log(std::span<const Table> tables, const LogOptions& options = {});

// For a log in parts, as on a cluster.

/// Settles the columns from some stretches of the log, and leaves its clock unmeasured.
Dataset read_sample(const Table& table, const LogOptions& options = {});
/// Reads consecutive rows with the columns of `sample` and a clock of their own. A run column
/// gives each run its name. `source_rows` shows whether they were out of order.
Dataset read_part(const Table& table, const Dataset& sample, const LogOptions& options = {});
/// The dataset under another clock, with the gaps that follow from that.
Dataset retimed(Dataset dataset, const Clock& clock);

struct LabelledLog {
  Dataset dataset{};
  Vector labels{};  ///< A value per row, NaN where missing; empty if no column was asked for.
};

/// Reads the states and inputs of `model` by their names, in the model's order, and the column
/// `labels` if one is named. `options.states` and `options.inputs` say where they are in a log that
/// names them otherwise, or not at all. The sample time is the log's own.
LabelledLog read_log_for(const Model& model, std::span<const std::string> paths,
                         const LogOptions& options = {}, const std::string& labels = {});
LabelledLog read_log_for(const Model& model, std::span<const Table> tables,
                         const LogOptions& options = {}, const std::string& labels = {});

}  // namespace robsid
