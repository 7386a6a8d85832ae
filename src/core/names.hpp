#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// The `count` given names of a role's columns or, if none are given, prefix1, prefix2, ...
std::vector<std::string> column_names(const std::vector<std::string>& given, Index count,
                                      std::string_view role, char prefix);

/// Throws InputError if a name is used twice.
void require_distinct_names(const std::vector<std::string>& states,
                            const std::vector<std::string>& inputs);

}  // namespace robsid
