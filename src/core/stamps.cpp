#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/characters.hpp"
#include "core/column_cursor.hpp"
#include "core/require.hpp"
#include "core/time_format.hpp"
#include "robsid/dataset.hpp"

namespace robsid {
namespace {

int zone_at(const Stamps& stamps, Index row) {
  const auto next = std::ranges::upper_bound(stamps.zones, row, {}, &ZoneChange::row);
  return next == stamps.zones.begin() ? 0 : std::prev(next)->minutes;
}

Instant instant_of(double seconds, const Stamps& stamps, const TimeFormat& format) {
  // The double holds the written digits, and rounding errors after them.
  const int unit_digits = format.epoch_digits() + stamps.decimals;
  const double tick = std::pow(10.0, std::max(0, 9 - unit_digits));
  const double whole = std::floor(seconds);
  const auto nanos = static_cast<std::int64_t>(std::round((seconds - whole) * 1e9 / tick) * tick);
  return {.seconds = stamps.origin + static_cast<std::int64_t>(whole) + nanos / kNanosPerSecond,
          .nanos = nanos % kNanosPerSecond,
          .decimals = stamps.decimals};
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return stop == end && error == std::errc() ? std::optional(value) : std::nullopt;
}

/// A stamp that a user typed, on the scale of Stamps::values.
struct TypedStamp {
  double value = 0;
  bool is_local = false;  ///< Whether it was typed without a zone.
};

std::optional<TypedStamp> read_typed(const Timeline& time, std::string_view text) {
  const TimeFormat format(time.clock.format);
  if (format.kind() == TimeFormat::Kind::kNumber) {
    const auto value = whole_text_as<double>(text);
    return value ? std::optional(TypedStamp{*value}) : std::nullopt;
  }
  auto instant = format.parse(text);
  if (!instant && format.kind() != TimeFormat::Kind::kClock) {
    instant = TimeFormat("%F %T").parse(text);
  }
  if (!instant) return std::nullopt;
  const bool is_local = instant->zone == 0 && !text.ends_with('Z') && !text.ends_with("+00:00");
  return TypedStamp{instant->since(time.stamps.origin), is_local};
}

std::string run_label(const Dataset& dataset, std::size_t run) {
  if (dataset.runs.size() < 2) return "";
  return (dataset.run_names.empty() ? fmt::format("run {}", run + 1) : dataset.run_names[run]) +
         ": ";
}

Index find_row_of_run(const Dataset& dataset, Range run, std::string_view label) {
  if (!take(label, "row ") && dataset.time.stamps.values.rows() > 0) {
    return find_stamp(dataset.time, run, label);
  }
  const Index number = whole_text_as<Index>(label).value_or(0);
  const Index every = dataset.time.clock.every;
  require(number >= 1 && number <= run.size() * every, "\"{}\" is not a row number from 1 to {}",
          label, run.size() * every);
  return run.begin + (number - 1) / every;
}

}  // namespace

std::optional<StepWindow> step_window(const Clock& clock) {
  if (clock.window || !clock.sample_time) return clock.window;
  // A step that is off by exactly half is a gap, also when rounding has moved it a little.
  constexpr double kSlack = 0.5 - 1e-9;
  return StepWindow{*clock.sample_time * (1 - kSlack), *clock.sample_time * (1 + kSlack)};
}

std::string sample_time_text(const Clock& clock) {
  if (!clock.sample_time) return "";
  const double step = *clock.sample_time;
  if (clock.format.empty() || clock.format == kNumberFormat) return fmt::format("{:.6g}", step);
  constexpr std::array<std::pair<double, std::string_view>, 6> kUnits = {
      {{86'400, "d"}, {3'600, "h"}, {60, "min"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}}};
  for (const auto& [seconds, name] : kUnits) {
    if (step >= seconds) return fmt::format("{:.6g} {}", step / seconds, name);
  }
  return fmt::format("{:.6g} ns", step * 1e9);
}

std::string stamp_text(const Timeline& time, Index row) {
  const Stamps& stamps = time.stamps;
  if (row < 0 || row >= stamps.values.rows()) return "";
  double value = 0;
  stamps.values.copy(0, row, {&value, 1});
  if (!std::isfinite(value)) return "";
  const TimeFormat format(time.clock.format);
  if (format.kind() == TimeFormat::Kind::kNumber) return fmt::format("{:.15g}", value);
  Instant instant = instant_of(value, stamps, format);
  instant.zone = zone_at(stamps, row);
  return format.print(instant);
}

Index find_stamp(const Timeline& time, Range rows, std::string_view stamp) {
  require(time.stamps.values.rows() >= rows.end && rows.size() > 0, "the log has no time column");
  const auto typed = read_typed(time, trim(stamp));
  require(typed.has_value(), "\"{}\" is not a time like the log's, such as \"{}\"", stamp,
          stamp_text(time, rows.begin));
  const ColumnCursor values(time.stamps.values, 0);
  const auto distance = [&](Index row) {
    const double local = typed->is_local ? 60.0 * zone_at(time.stamps, row) : 0;
    return std::abs(values[row] + local - typed->value);
  };
  const double tolerance = step_window(time.clock).value_or(StepWindow{}).longest / 3;
  for (Index row = rows.begin; row < rows.end; ++row) {
    if (!(distance(row) <= tolerance)) continue;
    // Under jitter, or with coarse stamps, a later row may be nearer still.
    for (Index later = row + 1; later < rows.end && distance(later) <= distance(row); ++later) {
      if (distance(later) < distance(row)) row = later;
    }
    return row;
  }
  refuse("no row has the time \"{}\"; the log runs from {} to {}", stamp,
         stamp_text(time, rows.begin), stamp_text(time, rows.end - 1));
}

std::string row_label(const Dataset& dataset, Index row) {
  const auto run = std::ranges::upper_bound(dataset.runs, row, {}, &Range::end);
  require(row >= 0 && run != dataset.runs.end(), "row is {}, but the log has {} rows", row,
          dataset.signals.rows());
  const std::string stamp = stamp_text(dataset.time, row);
  return run_label(dataset, run - dataset.runs.begin()) +
         (stamp.empty() ? fmt::format("row {}", (row - run->begin) * dataset.time.clock.every + 1)
                        : stamp);
}

Index find_row(const Dataset& dataset, std::string_view label) {
  std::string_view rest = trim(label);
  for (std::size_t run = 0; run < dataset.runs.size(); ++run) {
    // A single run's label is empty.
    if (take(rest, run_label(dataset, run)))
      return find_row_of_run(dataset, dataset.runs[run], rest);
  }
  std::vector<Index> rows;
  for (const Range run : dataset.runs) {
    try {
      rows.push_back(find_row_of_run(dataset, run, rest));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it may be in another run.
    }
  }
  require(!rows.empty(), "no run has a row \"{}\"; rows are called like \"{}\"", label,
          row_label(dataset, 0));
  require(rows.size() == 1, "\"{}\" is a row of {} runs; name one, as in \"{}\"", label,
          rows.size(), row_label(dataset, rows[0]));
  return rows[0];
}

}  // namespace robsid
