#pragma once

#include <span>
#include <string>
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
  std::vector<Notice> notices{};  ///< What reading the log skipped or assumed.
};

/// One experiment: `x` is T by n, and `u` is T or T - 1 by m, or empty.
struct Run {
  MatrixView x{};
  MatrixView u{};
};

struct DatasetOptions {
  std::vector<std::string> states{};  ///< By default x1, x2, ...
  std::vector<std::string> inputs{};  ///< By default u1, u2, ...
  int threads = 0;                    ///< 0 for all cores.
};

/// Copies runs into a dataset. Throws InputError if their sizes or the names disagree.
Dataset make_dataset(std::span<const Run> runs, const DatasetOptions& options = {});
Dataset make_dataset(MatrixView x, MatrixView u = {}, const DatasetOptions& options = {});

}  // namespace robsid
