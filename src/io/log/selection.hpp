#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/log/profile.hpp"

namespace robsid::io {

/// The column of this name, in this case or else in any.
std::optional<Index> find_column(std::span<const Profile> columns, std::string_view name);

/// The columns that names, globs, numbers and ranges pick, in that order and once each. Throws
/// InputError, which starts with `flag`, if one of them picks none.
std::vector<Index> select_columns(std::span<const Profile> columns,
                                  std::span<const std::string> selectors, std::string_view flag);

/// What the columns are called, the nearest to `wanted` first, to end a message.
std::string available_columns(std::span<const Profile> columns, std::string_view wanted);

/// A column's name, or its number if it has none.
std::string column_selector(std::span<const Profile> columns, Index column);

/// A value for a flag that picks these columns, quoted for a shell if need be.
std::string flag_value(std::span<const Profile> columns, std::span<const Index> picked);

}  // namespace robsid::io
