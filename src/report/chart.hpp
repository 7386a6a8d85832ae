#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "report/svg.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// Colours that stay apart for colour-blind readers.
inline constexpr std::array<std::string_view, 6> kPalette{"#0072b2", "#d55e00", "#009e73",
                                                          "#cc79a7", "#e69f00", "#56b4e9"};

struct Tick {
  double value = 0;
  std::string label{};
};

struct Axis {
  std::string label{};
  bool log = false;
  double low = 0;  ///< Unless low < high, the axis spans the data. Values past it sit on its edge.
  double high = 0;
  std::vector<Tick> ticks{};  ///< By default round numbers.
};

/// A line through (x, y), broken where a value is NaN.
struct Series {
  std::string name{};  ///< For the legend, which leaves out a series without one.
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> low{};  ///< With `high`, a band around the line.
  std::vector<double> high{};
  Stroke stroke{.color = kPalette[0], .width = 1.8};
  bool dots = false;  ///< Draws the points in place of the line.
};

/// A stretch of the x axis to shade. It is drawn at least a pixel wide.
struct Shade {
  double from = 0;
  double to = 0;
};

struct Chart {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  std::vector<Shade> shades{};
  double width = 720;
  double height = 400;
};

/// A table of numbers as coloured cells, labelled with their values where there is room.
struct HeatMap {
  std::string title{};
  std::string x_label{};
  std::string y_label{};
  std::vector<std::string> columns{};
  std::vector<std::string> rows{};  ///< From the top.
  Matrix values{};                  ///< White at 0, blue above, red below, grey if NaN.
  double limit = 0;                 ///< The size that gets the full colour; 0 for the largest.
  double width = 720;               ///< The most to take; a small table takes less.
};

/// About `count` round values from `axis.low` to `axis.high`.
std::vector<Tick> round_ticks(const Axis& axis, double count);

/// From white at 0 to blue at 1 and red at -1.
std::string heat_color(double share);

std::string to_svg(const Chart& chart);
std::string to_svg(const HeatMap& map);

}  // namespace robsid
