#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace robsid {

/// `text` as XML or HTML character data, safe inside a quoted attribute too.
std::string escape_markup(std::string_view text);

/// A rectangle in pixels, from its top left corner.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

enum class Anchor : std::uint8_t { kStart, kMiddle, kEnd };

struct TextStyle {
  Anchor anchor = Anchor::kMiddle;
  double size = 12;
  double angle = 0;  ///< Degrees, clockwise.
  bool bold = false;
  std::string_view color = "#24292f";
};

struct Stroke {
  std::string_view color = "#24292f";
  double width = 1;
  bool dashed = false;
};

/// About how many pixels wide `text` is.
double text_width(std::string_view text, double size = 12);

/// An SVG drawing on a white ground. It uses no ids, styles or scripts, so that any number of them
/// can stand in one HTML page.
class Svg {
 public:
  /// `title` is what a screen reader says.
  Svg(double width, double height, std::string_view title);

  /// `tip` shows while the pointer rests on the rectangle.
  void rectangle(const Box& box, std::string_view color, double opacity = 1,
                 std::string_view tip = {});
  void circle(double x, double y, double radius, std::string_view color);
  void segment(double x1, double y1, double x2, double y2, const Stroke& stroke);
  /// `path` is SVG path data.
  void outline(std::string_view path, const Stroke& stroke);
  void area(std::string_view path, std::string_view color, double opacity);
  /// `y` is the middle of the line of text.
  void text(double x, double y, std::string_view text, const TextStyle& style = {});

  [[nodiscard]] std::string str() const { return markup_ + "</svg>\n"; }

 private:
  std::string markup_;
};

}  // namespace robsid
