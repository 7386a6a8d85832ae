#include "io/log/time_column.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/encoding.hpp"
#include "io/log/names.hpp"
#include "io/time/time_guess.hpp"

namespace robsid::io {
namespace {

double share_of(const std::vector<double>& steps, auto counts) {
  if (steps.empty()) return 0;
  return static_cast<double>(std::ranges::count_if(steps, counts)) /
         static_cast<double>(steps.size());
}

/// Runs that each start again go back now and then; noise does so every other step.
bool is_mostly_monotone(const std::vector<double>& steps) {
  const double forward = share_of(steps, [](double step) { return step > 0; });
  const double backward = share_of(steps, [](double step) { return step < 0; });
  return std::max(forward, backward) >= 2.5 * std::min(forward, backward);
}

bool is_evenly_spaced(std::vector<double> steps, double tolerance) {
  if (steps.size() < 3) return false;
  std::ranges::nth_element(steps, steps.begin() + std::ssize(steps) / 2);
  const double median = steps[steps.size() / 2];
  return median != 0 && share_of(steps, [&](double step) {
                          return std::abs(step / median - 1) < tolerance;
                        }) >= 0.85;
}

bool has_whole_numbers(const Profile& column) {
  return std::ranges::all_of(column.values,
                             [](double value) { return !(value > std::floor(value)); });
}

bool has_names(std::span<const Profile> columns) {
  return std::ranges::any_of(columns, [](const Profile& column) { return !column.name.empty(); });
}

bool keeps_time(std::span<const Profile> columns, Index col, const Profile* runs) {
  const Profile& column = columns[col];
  if (column.kind == CellKind::kStamp) return true;
  const TimeName name = time_name(column.name);
  if (column.kind == CellKind::kText) {
    // Stamps in an unknown format get an error, since leaving them out would hide the gaps.
    return name == TimeName::kPlainly && std::ranges::any_of(column.example, is_digit);
  }
  if (column.kind != CellKind::kNumber) return false;
  if (name == TimeName::kNo && !column.is_index && (col > 0 || !column.name.empty())) return false;
  const std::vector<double> steps = sampled_steps(column, runs);
  const bool moves = share_of(steps, [](double step) { return step != 0; }) > 0;
  switch (name) {
    case TimeName::kPlainly:
      return true;
    case TimeName::kPartly:
      return moves && is_mostly_monotone(steps);
    case TimeName::kIfEven:
      return is_evenly_spaced(steps, 0.05);
    default:
      // Beside named columns, one without a name is an index, and so may jitter like any time.
      return is_evenly_spaced(steps, column.name.empty() && has_names(columns) ? 0.5 : 0.05) &&
             !is_row_index(columns, col, runs);
  }
}

std::optional<double> first_value(const Profile& column) {
  const auto first =
      std::ranges::find_if(column.values, [](double value) { return std::isfinite(value); });
  return first == column.values.end() ? std::nullopt : std::optional(*first);
}

/// A format that reads every sampled number as a stamp, if there is one.
std::optional<std::string> numeric_time_format(const Profile& column) {
  for (const std::string& name : guess_numeric_formats(first_value(column).value_or(0))) {
    if (name == "%Y%m" && !is_date_name(column.name)) continue;
    const TimeFormat format(name);
    if (std::ranges::all_of(column.values, [&](double value) {
          if (!std::isfinite(value)) return true;
          return format.kind() == TimeFormat::Kind::kEpoch ? value >= 0
                                                           : !!format.parse(plain_digits(value));
        })) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> sampled_steps(const Profile& column, const Profile* runs) {
  std::map<double, double> last_by_run;
  std::vector<double> steps;
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    const double value = column.values[row];
    const double run = runs == nullptr ? 0 : runs->values[row];
    if (!std::isfinite(value) || std::isnan(run)) continue;
    const auto [last, is_first] = last_by_run.try_emplace(run, value);
    if (!is_first) steps.push_back(value - std::exchange(last->second, value));
  }
  return steps;
}

bool is_row_index(std::span<const Profile> columns, Index col, const Profile* runs) {
  const Profile& column = columns[col];
  if (column.kind != CellKind::kNumber || !has_whole_numbers(column)) return false;
  if (col == 0 && column.name.empty() && has_names(columns)) return true;
  const auto counts_up_or_down = [&](const Profile* by) {
    const std::vector<double> steps = sampled_steps(column, by);
    if (is_index_name(column.name)) return is_mostly_monotone(steps);  // "NO" may be a gas.
    const double up = share_of(steps, [](double step) { return step == 1; });
    const double down = share_of(steps, [](double step) { return step == -1; });
    return steps.size() >= 4 && std::max(up, down) >= 0.85;
  };
  return counts_up_or_down(nullptr) || (runs != nullptr && counts_up_or_down(runs));
}

std::vector<Index> time_candidates(std::span<const Profile> columns, const std::vector<bool>& taken,
                                   const Profile* runs) {
  std::vector<std::pair<std::tuple<bool, bool, bool, TimeName>, Index>> ranked;
  for (Index col = 0; col < std::ssize(columns); ++col) {
    if (taken[col] || !keeps_time(columns, col, runs)) continue;
    const std::vector<double> steps = sampled_steps(columns[col], runs);
    const bool tells_rows_apart = columns[col].kind != CellKind::kText &&
                                  share_of(steps, [](double step) { return step == 0; }) < 0.2 &&
                                  is_mostly_monotone(steps);
    ranked.push_back({{tells_rows_apart, columns[col].is_index,
                       columns[col].kind == CellKind::kStamp, time_name(columns[col].name)},
                      col});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Index> candidates;
  for (const auto& [rank, col] : ranked) candidates.push_back(col);
  return candidates;
}

void join_date_and_clock(std::span<const Profile> columns, const std::vector<bool>& taken,
                         Roles& roles) {
  const auto is_free_stamp = [&](Index col) {
    return col >= 0 && col < std::ssize(columns) && columns[col].kind == CellKind::kStamp &&
           (col == roles.time || !taken[col]);
  };
  if (!roles.time || roles.clock) return;
  for (const Index date : {*roles.time, *roles.time - 1}) {
    if (!is_free_stamp(date) || !is_free_stamp(date + 1)) continue;
    const TimeFormat first(columns[date].formats[0]);
    const TimeFormat second(columns[date + 1].formats[0]);
    if (first.has('d') && !first.has('H') && !first.has('I') && second.period() == kSecondsPerDay) {
      roles.time = date;
      roles.clock = date + 1;
      return;
    }
  }
}

std::vector<std::string> time_formats(std::span<const Profile> columns, const Roles& roles,
                                      const LogOptions& options) {
  if (!options.time_format.empty()) return {options.time_format};
  const Profile& column = columns[*roles.time];
  if (column.kind == CellKind::kNumber) {
    const auto format = numeric_time_format(column);
    if (format) return {*format, std::string(kNumberFormat)};
  }
  if (column.kind == CellKind::kEmpty || (column.kind == CellKind::kNumber && !roles.clock)) {
    return {std::string(kNumberFormat)};
  }
  for (const Index col : {*roles.time, roles.clock.value_or(*roles.time)}) {
    require(
        columns[col].kind == CellKind::kStamp,
        "{}: {} is no time in a known format; describe it, as in --time-format '%d/%m/%Y %H:%M:%S'",
        column_label(columns, col), excerpt(columns[col].example));
  }
  std::vector<std::string> formats = column.formats;
  for (std::string& format : formats) {
    if (roles.clock) (format += ' ') += columns[*roles.clock].formats[0];
  }
  return formats;
}

std::int64_t time_origin(const Profile& column, const TimeFormat& format) {
  if (format.kind() == TimeFormat::Kind::kNumber || format.kind() == TimeFormat::Kind::kClock)
    return 0;
  if (const auto instant = format.parse(column.example)) return instant->seconds;
  const double first = first_value(column).value_or(0);
  if (column.kind == CellKind::kStamp) return static_cast<std::int64_t>(first);
  return format.parse(plain_digits(first)).value_or(Instant{}).seconds;
}

}  // namespace robsid::io
