#include "report/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace robsid {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      // XML has no way to write most control characters.
      escaped += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  return escaped;
}

double text_width(std::string_view text, double size) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return 0.58 * size * static_cast<double>(std::ranges::count_if(text, starts_character));
}

Svg::Svg(double width, double height, std::string_view title)
    : markup_(fmt::format(
          "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' "
          "viewBox='0 0 {0:.0f} {1:.0f}' font-family='Helvetica, Arial, sans-serif' role='img'>\n"
          "<title>{2}</title>\n",
          width, height, escape_markup(title))) {
  rectangle({0, 0, width, height}, "#fff");
}

void Svg::rectangle(const Box& box, std::string_view color, double opacity, std::string_view tip) {
  markup_ += fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}'",
                         box.x, box.y, box.width, box.height, color);
  if (opacity < 1) markup_ += fmt::format(" fill-opacity='{}'", opacity);
  markup_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", escape_markup(tip));
}

void Svg::circle(double x, double y, double radius, std::string_view color) {
  markup_ +=
      fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n", x, y, radius, color);
}

void Svg::segment(double x1, double y1, double x2, double y2, const Stroke& stroke) {
  outline(fmt::format("M{:.1f} {:.1f} {:.1f} {:.1f}", x1, y1, x2, y2), stroke);
}

void Svg::outline(std::string_view path, const Stroke& stroke) {
  markup_ += fmt::format(
      "<path d='{}' fill='none' stroke='{}' stroke-width='{}' stroke-linejoin='round'{}/>\n", path,
      stroke.color, stroke.width, stroke.dashed ? " stroke-dasharray='5 4'" : "");
}

void Svg::area(std::string_view path, std::string_view color, double opacity) {
  markup_ += fmt::format("<path d='{}Z' fill='{}' fill-opacity='{}'/>\n", path, color, opacity);
}

void Svg::text(double x, double y, std::string_view text, const TextStyle& style) {
  if (text.empty()) return;
  constexpr std::array kAnchors{"start", "middle", "end"};
  markup_ += fmt::format("<text x='{:.1f}' y='{:.1f}' font-size='{}' text-anchor='{}' fill='{}'", x,
                         y + 0.35 * style.size, style.size,
                         kAnchors[static_cast<std::size_t>(style.anchor)], style.color);
  if (style.bold) markup_ += " font-weight='bold'";
  if (style.angle != 0) {
    markup_ += fmt::format(" transform='rotate({} {:.1f} {:.1f})'", style.angle, x, y);
  }
  markup_ += fmt::format(">{}</text>\n", escape_markup(text));
}

}  // namespace robsid
