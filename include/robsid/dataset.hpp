#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/signals.hpp"
#include "robsid/timeline.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// A log of a plant: the rows of all its runs, one run after another. Copies share the readings.
struct Dataset {
  Signals signals{};                  ///< The states, then the inputs.
  std::vector<std::string> states{};  ///< A name per state.
  std::vector<std::string> inputs{};  ///< A name per input.
  std::vector<Range> runs{};          ///< The rows of each run; together they cover all rows.
  Timeline time{};
  std::vector<Notice> notices{};         ///< What reading the log skipped or assumed.
  std::vector<std::string> ignored{};    ///< The log's columns that have no role.
  std::vector<std::string> run_names{};  ///< A file or label per run, if the log has several.
  /// Where each row stood among the rows as they were read, if they had to be put in order (newest
  /// first, or interleaved runs). Otherwise, and on disk, empty.
  std::vector<Index> source_rows{};
};

/// The given rows as a dataset in memory, with their runs, gaps and stamps. It shares the readings
/// if they are in memory already. Throws InputError if the log lacks those rows.
Dataset slice(const Dataset& dataset, Range rows);

/// How people know a row: by its stamp, or as "row N" counted from 1 within its run. The run's name
/// comes first where there are several, as in "b.csv: 10:14:33".
std::string row_label(const Dataset& dataset, Index row);

/// The row that a user means by `label`: what row_label() prints, an ISO 8601 stamp or, in a log
/// without stamps, a bare number from 1. Throws InputError if there is no such row.
Index find_row(const Dataset& dataset, std::string_view label);

/// One experiment: `x` is T by n, and `u` is T or T - 1 by m, or empty.
struct Run {
  MatrixView x{};
  MatrixView u{};
};

struct DatasetOptions {
  std::vector<std::string> states{};  ///< By default x1, x2, ...
  std::vector<std::string> inputs{};  ///< By default u1, u2, ...
  std::optional<double> dt{};         ///< The sample time, if it is known.
  int threads = 0;                    ///< 0 for all cores.
};

/// Copies runs into a dataset. Throws InputError if their sizes or the names disagree.
Dataset make_dataset(std::span<const Run> runs, const DatasetOptions& options = {});
Dataset make_dataset(MatrixView x, MatrixView u = {}, const DatasetOptions& options = {});

}  // namespace robsid
