#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/log/request.hpp"
#include "io/log/row_store.hpp"

namespace robsid::io {

/// The rows that one source gave.
struct Part {
  std::string name;
  Range rows;
};

struct Arrangement {
  std::vector<Range> runs{};
  std::vector<std::string> run_names{};
  std::vector<std::string> labels{};  ///< Each run's value of the run column, if there is one.
  std::vector<Index> source_rows{};   ///< As in Dataset.
  Index reversed_runs = 0;
};

/// Puts the store's rows in order: run after run, and each from its oldest row. Clock times that
/// pass midnight count on. A run of fewer than `fewest_to_turn` rows keeps its order.
Arrangement arrange_rows(RowStore& store, const Request& request, std::span<const Part> parts,
                         Index fewest_to_turn = 0);

/// The step between two clock times that start again after `period`, the short way round.
double wrapped_step(double step, double period);

}  // namespace robsid::io
