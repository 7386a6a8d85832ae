#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/log/request.hpp"
#include "io/log/roles.hpp"

namespace robsid::io {

/// The steps between sampled rows of one run, where both have a value. `runs` may be null.
std::vector<double> sampled_steps(const Profile& column, const Profile* runs);

/// Whether a column only counts the rows.
bool is_row_index(std::span<const Profile> columns, Index column, const Profile* runs);

/// The columns that keep time, the best first, among those that are not `taken`.
std::vector<Index> time_candidates(std::span<const Profile> columns, const std::vector<bool>& taken,
                                   const Profile* runs);

/// Where a date and its time of day stand side by side, and the time is one of them, uses both.
void join_date_and_clock(std::span<const Profile> columns, const std::vector<bool>& taken,
                         Roles& roles);

/// The formats that the time may be in, the likeliest first.
std::vector<std::string> time_formats(std::span<const Profile> columns, const Roles& roles,
                                      const LogOptions& options);

/// A whole second near the stamps, so that a double holds the rest exactly enough.
std::int64_t time_origin(const Profile& column, const TimeFormat& format);

}  // namespace robsid::io
