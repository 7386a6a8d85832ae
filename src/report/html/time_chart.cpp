#include "report/html/time_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace robsid::html {
namespace {

/// Rows are drawn at their numbers from 1, as people count them.
double row_place(Index row) { return static_cast<double>(row + 1); }

/// Plain numbers lose their jitter, so that 50.01 reads 50.
std::string tick_label(const Dataset& log, Index row) {
  const Clock& clock = log.time.clock;
  if (clock.format != "number" || !clock.sample_time || log.runs.size() > 1)
    return row_label(log, row);
  const double stamp = log.time.stamps.values.column(0)[row];
  const double unit = std::pow(10, std::floor(std::log10(1.01 * *clock.sample_time)));
  return std::isnan(stamp) ? "" : fmt::format("{:.14g}", std::round(stamp / unit) * unit);
}

std::vector<Tick> time_ticks(const Dataset& log, Range rows, double width) {
  const double label_width = std::max(50.0, text_width(row_label(log, rows.end - 1)) + 16);
  const double room = width - 96;
  const Axis span{.low = static_cast<double>(rows.begin),
                  .high = static_cast<double>(rows.end - 1)};
  const double pixels_per_row = room / (span.high - span.low);
  // Stamps are round where the rows since the first are, and row labels where their numbers are.
  const Index shift = log.time.stamps.values.rows() > 0 ? 0 : 1;
  std::vector<Tick> ticks;
  double free_from = -70;
  for (const Tick& tick :
       round_ticks(span, std::min(span.high - span.low, 2 * room / label_width))) {
    const Index row = std::max<Index>(std::llround(tick.value) - shift, rows.begin);
    const double left = (tick.value - span.low) * pixels_per_row - label_width / 2;
    if (left < free_from || left + label_width > room + 30) continue;
    ticks.push_back({row_place(row), tick_label(log, row)});
    free_from = left + label_width;
  }
  return ticks;
}

}  // namespace

Series envelope(std::span<const double> values, Range rows, double buckets) {
  Series series{.stroke = {.color = kPalette[0], .width = 1.1}};
  const Index parts = std::min<Index>(rows.size(), std::llround(buckets));
  for (Index part = 0; part < parts; ++part) {
    const Index end = rows.begin + rows.size() * (part + 1) / parts;
    Index least = -1;
    Index greatest = -1;
    for (Index row = rows.begin + rows.size() * part / parts; row < end; ++row) {
      if (!std::isfinite(values[row])) continue;
      if (least < 0 || values[row] < values[least]) least = row;
      if (greatest < 0 || values[row] > values[greatest]) greatest = row;
    }
    const auto add = [&](Index row) {
      series.x.push_back(row_place(row));
      series.y.push_back(row < 0 ? NAN : values[row]);
    };
    add(std::min(least, greatest));
    if (least != greatest) add(std::max(least, greatest));
  }
  return series;
}

Series shift_line(const Shift& shift, const Dataset& log) {
  const Range run = *std::ranges::upper_bound(log.runs, shift.start, {}, &Range::end);
  Series line{.stroke = {.color = "#24292f", .width = 2.2}};
  const auto hold = [&](Index first, Index last, double level) {
    line.x.insert(line.x.end(), {row_place(first), row_place(last)});
    line.y.insert(line.y.end(), 2, level);
  };
  hold(run.begin, shift.start, shift.usual);
  hold(shift.start, shift.end, shift.level);
  if (shift.returns) hold(shift.end, run.end - 1, shift.usual);
  return line;
}

Chart time_chart(const Dataset& log, Range rows, std::span<const Event> events, double width) {
  Chart chart{.x = {.low = row_place(rows.begin),
                    .high = row_place(rows.end - 1),
                    .ticks = time_ticks(log, rows, width)},
              .width = width,
              .height = 150};
  for (const Event& event : events) {
    if (event.end < rows.begin || event.start >= rows.end) continue;
    chart.shades.push_back({row_place(event.start - 1), row_place(event.end)});
  }
  return chart;
}

}  // namespace robsid::html
