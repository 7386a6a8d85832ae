#include "io/text/single_column.hpp"

#include <algorithm>
#include <set>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/encoding.hpp"
#include "io/text/cells.hpp"

namespace robsid::io {
namespace {

bool is_bare_integer(std::string_view cell) {
  take(cell, "-");
  return !cell.empty() && std::ranges::all_of(cell, is_digit);
}

}  // namespace

bool starts_with_series_header(std::span<const Line> lines, const std::string& name) {
  if (trim(lines.front().text) != "0") return false;
  bool has_bare_integer = false;
  bool has_pointed_integer = false;
  std::set<double> values;
  for (const Line& line : lines.subspan(1)) {
    const std::string_view cell = trim(line.text);
    has_bare_integer |= is_bare_integer(cell);
    has_pointed_integer |= cell.ends_with(".0");
    if (const auto value = parse_number(cell, {})) values.insert(*value);
  }
  if (values.empty()) return false;
  // Whoever wrote "3.0" would have written a reading of zero as "0.0".
  if (has_pointed_integer && !has_bare_integer) return true;
  const double least = *values.begin();
  const double most = *values.rbegin();
  const bool zero_is_usual = std::max(least, -most) <= most - least;
  require(has_bare_integer && zero_is_usual,
          "{}, line 1: \"0\" may be the first reading, or the header that pandas gives a Series; "
          "write the reading as 0.0, or give the column a name",
          name);
  return false;
}

void require_plain_decimal_commas(std::span<const Line> rows, const LogOptions& options,
                                  const std::string& name) {
  if (rows.empty() || !options.separator.empty() || !options.decimal.empty()) return;
  std::set<std::string_view> fractions;
  for (const Line& row : rows) {
    const std::string_view text = trim(row.text);
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !is_bare_integer(text.substr(0, comma))) return;
    const std::string_view fraction = text.substr(comma + 1);
    if (!is_bare_integer(fraction) || (fraction.size() > 1 && fraction[0] == '0')) return;
    fractions.insert(fraction);
  }
  // Tenths take most of the ten digits; a column of whole numbers that stays so low has few levels.
  constexpr std::size_t kFewestTenths = 7;
  const auto is_tenth = [](std::string_view fraction) { return fraction.size() == 1; };
  require(fractions.size() >= kFewestTenths && std::ranges::all_of(fractions, is_tenth),
          "{}: rows such as {} may be one number or two; choose with --decimal , or --separator ,",
          name, excerpt(rows.front().text));
}

}  // namespace robsid::io
