#include "io/log/selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "io/encoding.hpp"

namespace robsid::io {
namespace {

/// The columns, from 0, of "3", "2-5" or "4-"; nothing if the text is no such thing.
std::optional<Range> column_range(std::string_view text, Index columns) {
  const auto take_number = [&](Index otherwise) {
    const std::string_view digits = take_while(text, is_digit);
    std::from_chars(digits.data(), digits.data() + digits.size(), otherwise);
    return otherwise;
  };
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  const Index first = take_number(0);
  const Index last = take(text, "-") ? take_number(text.empty() ? columns : 0) : first;
  return text.empty() ? std::optional(Range{first - 1, last}) : std::nullopt;
}

std::vector<Index> matching_glob(std::span<const Profile> columns, const std::string& glob) {
  std::vector<Index> matches;
  for (const int flags : {0, FNM_CASEFOLD}) {
    for (Index col = 0; col < std::ssize(columns); ++col) {
      const std::string& name = columns[col].name;
      if (!name.empty() && fnmatch(glob.c_str(), name.c_str(), flags) == 0) matches.push_back(col);
    }
    if (!matches.empty()) break;
  }
  return matches;
}

std::vector<Index> select_one(std::span<const Profile> columns, const std::string& selector,
                              std::string_view flag) {
  if (const auto named = find_column(columns, selector)) return {*named};
  if (const auto range = column_range(selector, std::ssize(columns))) {
    require(range->begin >= 0 && range->size() > 0 && range->end <= std::ssize(columns),
            "{} is {}, but the columns are numbered from 1 to {}", flag, selector, columns.size());
    std::vector<Index> numbered(range->size());
    std::iota(numbered.begin(), numbered.end(), range->begin);
    return numbered;
  }
  std::vector<Index> matches = matching_glob(columns, selector);
  if (matches.empty()) {
    refuse("{}: there is no column {}; {}", flag, excerpt(selector),
           available_columns(columns, selector));
  }
  return matches;
}

/// How many letters two names share, in any order, less those that they do not.
Index likeness(std::string first, std::string second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::string shared;
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  return 3 * std::ssize(shared) - std::ssize(first) - std::ssize(second);
}

}  // namespace

std::optional<Index> find_column(std::span<const Profile> columns, std::string_view name) {
  if (name.empty()) return std::nullopt;
  const auto exact = std::ranges::find(columns, name, &Profile::name);
  if (exact != columns.end()) return exact - columns.begin();
  const auto alike = [&](const Profile& column) { return same_letters(column.name, name); };
  if (std::ranges::count_if(columns, alike) != 1) return std::nullopt;
  return std::ranges::find_if(columns, alike) - columns.begin();
}

std::vector<Index> select_columns(std::span<const Profile> columns,
                                  std::span<const std::string> selectors, std::string_view flag) {
  std::vector<Index> picked;
  std::vector<bool> is_picked(columns.size());
  for (const std::string& list : selectors) {
    for (const std::string& selector :
         find_column(columns, list) ? std::vector{list} : split_list(list)) {
      for (const Index col : select_one(columns, selector, flag)) {
        if (!is_picked[col]) picked.push_back(col);
        is_picked[col] = true;
      }
    }
  }
  return picked;
}

std::string available_columns(std::span<const Profile> columns, std::string_view wanted) {
  constexpr Index kShown = 12;
  std::vector<std::string> names;
  for (const Profile& column : columns) {
    if (!column.name.empty()) names.push_back(column.name);
  }
  if (names.empty()) {
    return fmt::format("the columns have no names, only numbers from 1 to {}", columns.size());
  }
  if (std::ssize(names) <= kShown) return "the columns are " + listed(names);
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    return -likeness(lowercase(name), lowercase(wanted));
  });
  return "the nearest are " + listed(names, kShown / 2);
}

std::string column_selector(std::span<const Profile> columns, Index column) {
  return columns[column].name.empty() ? std::to_string(column + 1) : columns[column].name;
}

std::string flag_value(std::span<const Profile> columns, std::span<const Index> picked) {
  std::string value;
  for (const Index col : picked) {
    const bool is_awkward = columns[col].name.find_first_of(",'") != std::string::npos;
    value += value.empty() ? "" : ",";
    value += is_awkward ? std::to_string(col + 1) : column_selector(columns, col);
  }
  const bool is_plain = std::ranges::all_of(value, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == ',' || c == '.';
  });
  return is_plain ? value : fmt::format("'{}'", value);
}

}  // namespace robsid::io
