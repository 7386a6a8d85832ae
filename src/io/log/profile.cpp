#include "io/log/profile.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/characters.hpp"
#include "core/time_format.hpp"
#include "io/time/time_guess.hpp"

namespace robsid::io {
namespace {

constexpr NumberStyle kPointStyle{.decimal_mark = '.', .has_groups = true};
constexpr NumberStyle kCommaStyle{.decimal_mark = ',', .has_groups = true};

/// How many numbers can be read with only one of the decimal marks, and one that both can read.
struct MarkVotes {
  Index point = 0;
  Index comma = 0;
  std::string_view either{};

  /// Counts the cell if it is a number, and sets `value` to its reading with a decimal point.
  bool add(std::string_view cell, double& value) {
    const auto number = parse_number(cell, kPointStyle);
    value = number.value_or(kMissing);
    const bool with_point = number.has_value();
    const Index mark =
        std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; }) - cell.begin();
    if (mark == std::ssize(cell)) return with_point;
    const bool could_be_group = mark + 4 == std::ssize(cell) && point == 0;
    const bool with_comma = (could_be_group || !with_point) && parse_number(cell, kCommaStyle);
    if (with_point && with_comma) either = cell;
    point += static_cast<Index>(with_point && !with_comma);
    comma += static_cast<Index>(with_comma && !with_point);
    return with_point || with_comma;
  }

  [[nodiscard]] char winner() const {
    if (point + comma == 0) return 0;
    return comma > point ? ',' : '.';
  }
};

Index count_stamps(const TimeFormat& format, const Cells& cells) {
  return std::ranges::count_if(cells, [&](auto cell) { return format.parse(cell).has_value(); });
}

/// The pattern, without the zeros in front if that is how `cell` is written.
std::string padded_like(const std::string& pattern, std::string_view cell) {
  const auto instant = TimeFormat(pattern).parse(cell);
  for (const std::string_view codes : {"", "dm", "HI", "dmHI"}) {
    std::string variant;
    for (const char c : pattern) {
      if (variant.ends_with('%') && codes.find(c) != std::string_view::npos) variant += '-';
      variant += c;
    }
    if (instant && TimeFormat(variant).print(*instant) == cell) return variant;
  }
  return pattern;
}

/// The patterns that read the most of `cells`, if that is more than half.
std::vector<std::string> best_patterns(const Cells& cells, const LogOptions& options) {
  if (const TimeFormat given(options.time_format);
      given.kind() >= TimeFormat::Kind::kDate &&
      2 * count_stamps(given, cells) > std::ssize(cells)) {
    return {given.name()};
  }
  const auto [shortest, longest] = std::ranges::minmax(cells, {}, &std::string_view::size);
  std::vector<std::string> best;
  Index most = std::ssize(cells) / 2;
  for (const std::string_view cell : {longest, cells.front(), cells[cells.size() / 2]}) {
    const Index to_beat = most;
    if (to_beat == std::ssize(cells)) break;
    for (const std::string& pattern : guess_date_patterns(cell)) {
      const Index count = count_stamps(TimeFormat(pattern), cells);
      if (count <= to_beat || count < most) continue;
      if (count > most) best.clear();
      most = count;
      best.push_back(padded_like(pattern, shortest));
    }
  }
  if (best.size() == 1) add_minutes_pattern(cells, best);
  return best;
}

/// Sets the kind, the example and the formats, and returns what the numbers say of their marks.
MarkVotes find_kind(const Cells& cells, const LogOptions& options, const MissingCells& missing,
                    Profile& profile) {
  MarkVotes votes;
  Cells numbers;
  Cells others;
  numbers.reserve(cells.size());
  profile.values.reserve(cells.size());
  for (const std::string_view cell : cells) {
    if (votes.add(cell, profile.values.emplace_back())) {
      numbers.push_back(cell);
    } else if (!missing.contains(cell)) {
      others.push_back(cell);
    }
  }
  profile.filled = std::ssize(numbers) + std::ssize(others);
  if (others.size() > numbers.size()) profile.formats = best_patterns(others, options);
  if (!profile.formats.empty()) {
    const TimeFormat format(profile.formats[0]);
    profile.kind = CellKind::kStamp;
    profile.example = *std::ranges::find_if(others, [&](auto c) { return !!format.parse(c); });
    return {};
  }
  if (numbers.empty() && others.empty()) return {};
  const auto is_text = [&](auto cell) { return classify(cell, missing) == CellKind::kText; };
  // A column that is part numbers is kept, so that its text gets an error and is not passed over.
  const bool numeric =
      numbers.size() >= others.size() ||
      std::ranges::count_if(others, is_text) * 4 < 3 * std::ssize(numbers) + 3 * std::ssize(others);
  profile.kind = numeric ? CellKind::kNumber : CellKind::kText;
  profile.example = numbers.empty() ? others.front() : numbers.front();
  profile.style.is_boolean = numeric && numbers.empty();
  return numeric ? votes : MarkVotes{};
}

/// A column's own numbers decide its decimal mark, then the file's, then the separator.
void find_style(const MarkVotes& votes, char file_mark, char separator, const LogOptions& options,
                Profile& profile) {
  const char seen = votes.either.find(',') == std::string_view::npos ? '.' : ',';
  char mark = options.decimal.empty() ? votes.winner() : options.decimal[0];
  if (mark == 0) {
    mark = file_mark != 0 ? file_mark : seen;
    const bool usual = seen == '.' ? file_mark != ',' : file_mark != 0 || separator == ';';
    if (!votes.either.empty() && !usual) profile.ambiguous = votes.either;
  }
  profile.style.decimal_mark = mark;
  // One 1.234 among decimal commas is a typo, unless the user or the rest of the file says not.
  profile.style.has_groups =
      !votes.either.empty() && seen != mark && (votes.winner() == 0 || !options.decimal.empty());
}

void fill_values(const Cells& cells, const MissingCells& missing, Profile& profile) {
  const TimeFormat format(profile.formats.empty() ? "" : profile.formats[0]);
  std::unordered_map<std::string_view, std::size_t> codes;
  profile.values.clear();
  for (const std::string_view cell : cells) {
    double value = kMissing;
    if (profile.kind == CellKind::kStamp) {
      if (const auto instant = format.parse(cell)) value = instant->since(0);
    } else if (profile.kind == CellKind::kNumber) {
      value = parse_number(cell, profile.style).value_or(kMissing);
    } else if (!missing.contains(cell)) {
      value = static_cast<double>(codes.emplace(cell, codes.size()).first->second);
    }
    profile.values.push_back(value);
  }
}

}  // namespace

std::vector<Profile> profile_columns(std::span<const Cells> columns, char separator,
                                     const LogOptions& options) {
  const MissingCells missing(options.missing);
  std::vector<Profile> profiles(columns.size());
  std::vector<MarkVotes> votes;
  MarkVotes file;
  for (std::size_t col = 0; col < columns.size(); ++col) {
    votes.push_back(find_kind(columns[col], options, missing, profiles[col]));
    file.point += votes.back().point;
    file.comma += votes.back().comma;
  }
  for (std::size_t col = 0; col < columns.size(); ++col) {
    find_style(votes[col], file.winner(), separator, options, profiles[col]);
    Profile& profile = profiles[col];
    const bool is_number = profile.kind == CellKind::kNumber;
    const bool is_read =
        is_number && profile.style.decimal_mark == '.' && !profile.style.is_boolean;
    if (!is_read) fill_values(columns[col], missing, profile);
    if (is_number) missing.blank_out(profile.values);
  }
  return profiles;
}

}  // namespace robsid::io
