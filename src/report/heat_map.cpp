#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/chart.hpp"

namespace robsid {
namespace {

constexpr double kWidestCell = 56;
constexpr double kTallestCell = 30;
constexpr double kNarrowestLabelledCell = 34;

double widest_label(const std::vector<std::string>& labels) {
  double widest = 0;
  for (const std::string& label : labels) widest = std::max(widest, text_width(label));
  return widest;
}

void draw_cells(Svg& svg, const HeatMap& map, const Box& first) {
  double limit = map.limit;
  if (limit == 0) {
    for (const double value : map.values.reshaped()) limit = std::fmax(limit, std::abs(value));
  }
  for (Index row = 0; row < map.values.rows(); ++row) {
    for (Index col = 0; col < map.values.cols(); ++col) {
      const double value = map.values(row, col);
      const double share = value == 0 ? 0 : std::clamp(value / limit, -1.0, 1.0);
      const Box cell{first.x + first.width * static_cast<double>(col),
                     first.y + first.height * static_cast<double>(row), 0.97 * first.width,
                     0.95 * first.height};
      svg.rectangle(cell, heat_color(share), 1,
                    fmt::format("{}, {}: {:.4g}", map.rows[row], map.columns[col], value));
      if (first.width < kNarrowestLabelledCell || std::isnan(value)) continue;
      const std::string label = fmt::format("{:.3g}", value);
      svg.text(cell.x + cell.width / 2, cell.y + cell.height / 2, label,
               {.size = std::min(11.0, std::floor(cell.width / text_width(label, 1))),
                .color = std::abs(share) > 0.6 ? "#fff" : "#24292f"});
    }
  }
}

}  // namespace

std::string heat_color(double share) {
  if (std::isnan(share)) return "#d0d7de";
  const std::array full = share < 0 ? std::array{190, 60, 0} : std::array{0, 94, 160};
  const auto blend = [&](int level) { return std::lround(std::lerp(247, level, std::abs(share))); };
  return fmt::format("#{:02x}{:02x}{:02x}", blend(full[0]), blend(full[1]), blend(full[2]));
}

std::string to_svg(const HeatMap& map) {
  const auto rows = static_cast<double>(map.values.rows());
  const auto cols = static_cast<double>(map.values.cols());
  Box cell{.x = widest_label(map.rows) + (map.y_label.empty() ? 12 : 36),
           .y = map.title.empty() ? 8.0 : 34.0};
  cell.width = std::clamp((map.width - cell.x - 12) / cols, 1.0, kWidestCell);
  cell.height = std::min(cell.width, kTallestCell);
  const double size = std::min(12.0, std::floor(cell.height));
  const bool upright = widest_label(map.columns) > cell.width - 2;
  const double bottom = cell.y + rows * cell.height;
  const double below_labels = bottom + (upright ? widest_label(map.columns) + 10 : 24);

  Svg svg(std::max(cell.x + cols * cell.width, 12 + text_width(map.title, 14)) + 12,
          below_labels + (map.x_label.empty() ? 0 : 22), map.title);
  svg.text(12, 16, map.title, {.anchor = Anchor::kStart, .size = 14, .bold = true});
  draw_cells(svg, map, cell);
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    svg.text(cell.x - 6, cell.y + (static_cast<double>(row) + 0.5) * cell.height, map.rows[row],
             {.anchor = Anchor::kEnd, .size = size});
  }
  for (std::size_t col = 0; col < map.columns.size(); ++col) {
    svg.text(cell.x + (static_cast<double>(col) + 0.5) * cell.width, bottom + (upright ? 4 : 12),
             map.columns[col],
             upright ? TextStyle{.anchor = Anchor::kEnd, .size = size, .angle = -90} : TextStyle{});
  }
  svg.text(cell.x + cols * cell.width / 2, below_labels + 9, map.x_label, {.size = 13});
  svg.text(13, (cell.y + bottom) / 2, map.y_label, {.size = 13, .angle = -90});
  return svg.str();
}

}  // namespace robsid
