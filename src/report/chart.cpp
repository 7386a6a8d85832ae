#include "report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

namespace robsid {
namespace {

using SeriesValues = std::vector<double> Series::*;

/// The least of 1, 2 and 5 times a power of ten that reaches `size`.
double round_step(double size) {
  const double decade = std::pow(10, std::floor(std::log10(size)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= size) return factor * decade;
  }
  return 10 * decade;
}

/// `axis` with its range and ticks filled in from the given values of every series.
Axis fitted_axis(Axis axis, const Chart& chart, std::initializer_list<SeriesValues> fields,
                 double padding, double tick_count) {
  if (!(axis.low < axis.high)) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Series& series : chart.series) {
      for (const SeriesValues field : fields) {
        for (const double value : series.*field) {
          const double place = axis.log ? std::log10(value) : value;
          if (!std::isfinite(place)) continue;
          low = std::min(low, place);
          high = std::max(high, place);
        }
      }
    }
    if (low > high) low = high = 0;
    const double pad = low < high ? padding * (high - low) : std::max(0.5, 0.1 * std::abs(low));
    axis.low = axis.log ? std::pow(10, std::floor(low - pad)) : low - pad;
    axis.high = axis.log ? std::pow(10, std::ceil(high + pad)) : high + pad;
  }
  // The axis's length must stay finite; what lies beyond is drawn at its end.
  constexpr double kFarthest = 1e307;
  axis.low = std::clamp(axis.low, -kFarthest, kFarthest / 2);
  axis.high = std::clamp(axis.high, -kFarthest / 2, kFarthest);
  if (axis.ticks.empty()) axis.ticks = round_ticks(axis, tick_count);
  return axis;
}

/// How far along the axis a value lies, from 0 to 1.
double axis_share(const Axis& axis, double value) {
  value = std::clamp(value, axis.low, axis.high);
  if (axis.log) return std::log(value / axis.low) / std::log(axis.high / axis.low);
  return (value - axis.low) / (axis.high - axis.low);
}

/// The plotting area, and where values fall in it.
struct ChartArea {
  Axis x;
  Axis y;
  Box box;

  [[nodiscard]] double across(double value) const {
    return box.x + box.width * axis_share(x, value);
  }
  [[nodiscard]] double down(double value) const {
    return box.y + box.height * (1 - axis_share(y, value));
  }
};

std::string path_through(const ChartArea& area, const std::vector<double>& x,
                         const std::vector<double>& y, bool break_at_gaps) {
  std::string path;
  char command = 'M';
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::isnan(x[i]) || std::isnan(y[i])) {
      if (break_at_gaps) command = 'M';
      continue;
    }
    path += fmt::format("{}{:.1f} {:.1f}", command, area.across(x[i]), area.down(y[i]));
    command = ' ';
  }
  return path;
}

void draw_band(Svg& svg, const ChartArea& area, const Series& series) {
  std::vector<double> x = series.x;
  std::vector<double> y = series.low;
  x.insert(x.end(), series.x.rbegin(), series.x.rend());
  y.insert(y.end(), series.high.rbegin(), series.high.rend());
  svg.area(path_through(area, x, y, false), series.stroke.color, 0.2);
}

void draw_series(Svg& svg, const ChartArea& area, const Series& series) {
  if (!series.dots) {
    svg.outline(path_through(area, series.x, series.y, true), series.stroke);
    return;
  }
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (std::isnan(series.x[i]) || std::isnan(series.y[i])) continue;
    svg.circle(area.across(series.x[i]), area.down(series.y[i]), 3.5, series.stroke.color);
  }
}

void draw_shades(Svg& svg, const ChartArea& area, const std::vector<Shade>& shades) {
  std::string path;
  for (const Shade& shade : shades) {
    const double from = area.across(shade.from);
    path += fmt::format("M{0:.1f} {1:.0f}h{2:.1f}v{3:.0f}H{0:.1f}", from, area.box.y,
                        std::max(1.5, area.across(shade.to) - from), area.box.height);
  }
  if (!path.empty()) svg.area(path, kPalette[1], 0.22);
}

void draw_axes(Svg& svg, const ChartArea& area) {
  constexpr Stroke kGrid{.color = "#e4e7eb"};
  const Box& box = area.box;
  const double right = box.x + box.width;
  const double bottom = box.y + box.height;
  for (const Tick& tick : area.x.ticks) {
    const double x = area.across(tick.value);
    svg.segment(x, box.y, x, bottom, kGrid);
    svg.text(x, bottom + 13, tick.label);
  }
  for (const Tick& tick : area.y.ticks) {
    const double y = area.down(tick.value);
    svg.segment(box.x, y, right, y, kGrid);
    svg.text(box.x - 6, y, tick.label, {.anchor = Anchor::kEnd});
  }
  svg.segment(box.x, box.y, box.x, bottom, {});
  svg.segment(box.x, bottom, right, bottom, {});
  svg.text(box.x + box.width / 2, bottom + 33, area.x.label, {.size = 13});
  svg.text(13, box.y + box.height / 2, area.y.label, {.size = 13, .angle = -90});
}

/// Lists the named series in rows from (`left`, `top`), and returns where they end.
double draw_legend(Svg& svg, const Chart& chart, double left, double top) {
  constexpr double kRowHeight = 20;
  double x = chart.width;
  for (const Series& series : chart.series) {
    if (series.name.empty()) continue;
    const double width = 44 + text_width(series.name);
    if (x + width > chart.width) {
      x = left;
      top += kRowHeight;
    }
    const double y = top - kRowHeight / 2;
    if (series.dots) {
      svg.circle(x + 11, y, 3.5, series.stroke.color);
    } else {
      svg.segment(x, y, x + 22, y, series.stroke);
    }
    svg.text(x + 28, y, series.name, {.anchor = Anchor::kStart});
    x += width;
  }
  return top;
}

}  // namespace

std::vector<Tick> round_ticks(const Axis& axis, double count) {
  const double low = axis.log ? std::log10(axis.low) : axis.low;
  const double high = axis.log ? std::log10(axis.high) : axis.high;
  const double step = std::max(round_step((high - low) / count), axis.log ? 1.0 : 0.0);
  const double first = std::ceil(low / step - 1e-9);
  std::vector<Tick> ticks;
  for (int i = 0; i <= count + 1 && first + i <= high / step + 1e-9; ++i) {
    const double place = (first + i) * step;
    const double value = axis.log ? std::pow(10, place) : place;
    const bool power = axis.log && std::abs(place) > 3;
    ticks.push_back({value, power ? fmt::format("1e{}", place) : fmt::format("{:.12g}", value)});
  }
  return ticks;
}

std::string to_svg(const Chart& chart) {
  ChartArea area{.x = fitted_axis(chart.x, chart, {&Series::x}, 0, chart.width / 80),
                 .y = fitted_axis(chart.y, chart, {&Series::y, &Series::low, &Series::high},
                                  chart.y.log ? 0 : 0.04, chart.height / 40),
                 .box = {}};
  double left = 72;  // The same for most charts, so that stacked ones line up.
  for (const Tick& tick : area.y.ticks) left = std::max(left, 32 + text_width(tick.label));

  Svg svg(chart.width, chart.height, chart.title);
  svg.text(left, 16, chart.title, {.anchor = Anchor::kStart, .size = 14, .bold = true});
  const double top = 8 + draw_legend(svg, chart, left, chart.title.empty() ? 2 : 28);
  area.box = {left, top, chart.width - left - 24,
              chart.height - top - (chart.x.label.empty() ? 26 : 46)};
  draw_axes(svg, area);
  draw_shades(svg, area, chart.shades);
  for (const Series& series : chart.series) {
    if (!series.low.empty()) draw_band(svg, area, series);
  }
  for (const Series& series : chart.series) draw_series(svg, area, series);
  return svg.str();
}

}  // namespace robsid
