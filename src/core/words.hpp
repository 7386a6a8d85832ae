#pragma once

#include <span>
#include <string>
#include <string_view>

#include "robsid/types.hpp"

namespace robsid {

/// "1 row" or "1,200 rows".
std::string counted(Index count, std::string_view noun);

/// "a, b, c", or "a, b and 40 more" past `most` of them.
std::string listed(std::span<const std::string> names, Index most = 12);

}  // namespace robsid
