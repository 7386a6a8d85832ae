#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/log/arrangement.hpp"
#include "io/log/log_source.hpp"
#include "io/log/roles.hpp"
#include "robsid/dataset.hpp"

namespace robsid::io {

/// Fewer stamps show neither their order nor their rate.
inline constexpr Index kFewestRowsToJudge = 12;

/// The request for the roles' columns; `format` and `origin` are those of the time, if there is
/// one.
Request make_request(const Roles& roles, const std::string& format, std::int64_t origin);

/// The time format of each source. Day-first or month-first is settled by which makes the whole
/// column more regular; where both are as regular, by the other sources or by `usual`, a model's
/// format. Throws InputError if the choice is still open, and matters.
std::vector<std::string> settle_time_formats(const LogSources& sources,
                                             std::span<const Roles> roles, const std::string& usual,
                                             const LogOptions& options, Context& context,
                                             std::vector<Notice>& notices);

/// Finds the sample time and the gaps of a dataset that has its runs and stamps, and adds notices.
/// Throws InputError if the rows are in no order, or the runs were sampled at different rates.
void find_timing(Dataset& dataset, const LogOptions& options, const Clock& usual);

}  // namespace robsid::io
