#include "core/names.hpp"

#include <unordered_set>

#include "core/require.hpp"

namespace robsid {

std::vector<std::string> column_names(const std::vector<std::string>& given, Index count,
                                      std::string_view role, char prefix) {
  if (!given.empty()) {
    require(std::ssize(given) == count, "{} has {} names, but there are {} such columns", role,
            given.size(), count);
    return given;
  }
  std::vector<std::string> names;
  names.reserve(count);
  for (Index col = 1; col <= count; ++col) names.push_back(prefix + std::to_string(col));
  return names;
}

void require_distinct_names(const std::vector<std::string>& states,
                            const std::vector<std::string>& inputs) {
  std::unordered_set<std::string_view> seen;
  for (const auto* names : {&states, &inputs}) {
    for (const std::string& name : *names) {
      require(seen.insert(name).second, "two columns are named \"{}\"; names must differ", name);
    }
  }
}

}  // namespace robsid
