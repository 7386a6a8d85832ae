#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// The `count` given names of a role's columns or, if none are given, prefix1, prefix2, ...
std::vector<std::string> column_names(const std::vector<std::string>& given, Index count,
                                      std::string_view role, char prefix);

/// The name of a column of a dataset's or a model's signals: the states, and then the inputs.
template <class Named>
const std::string& signal_name(const Named& named, Index column) {
  const Index states = std::ssize(named.states);
  return column < states ? named.states[column] : named.inputs[column - states];
}

/// Throws InputError if a name is used twice.
void require_distinct_names(const std::vector<std::string>& states,
                            const std::vector<std::string>& inputs);

}  // namespace robsid
