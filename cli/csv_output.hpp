#pragma once

#include <string>
#include <vector>

#include "robsid/csv.hpp"
#include "session.hpp"

namespace robsid::cli {

/// write_csv() to a file, or to standard output if `path` is empty or "-".
void output_csv(const std::string& path, const Dataset& dataset,
                const std::vector<CsvColumn>& columns, int threads, Session& session);
/// The same for write_steps().
void output_steps(const std::string& path, const Fit& fit, int threads, Session& session);

}  // namespace robsid::cli
