#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace robsid::io {

/// The patterns that `text` may be written in, the likeliest first. There are several where day
/// and month could be swapped, and none for a plain number.
std::vector<std::string> guess_date_patterns(std::string_view text);

/// "58:07" is no time of day. If `patterns` is hours and minutes alone and one of `cells` is past
/// 24 hours, adds minutes and seconds as a second reading.
void add_minutes_pattern(std::span<const std::string_view> cells,
                         std::vector<std::string>& patterns);

/// The formats that a whole number of this many digits may be in, other than a plain number.
std::vector<std::string> guess_numeric_formats(double value);

}  // namespace robsid::io
