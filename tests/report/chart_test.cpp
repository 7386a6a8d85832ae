#include "report/chart.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace robsid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> tick_labels(const Axis& axis, double count) {
  std::vector<std::string> labels;
  for (const Tick& tick : round_ticks(axis, count)) labels.push_back(tick.label);
  return labels;
}

TEST(Chart, TicksAreRoundNumbers) {
  EXPECT_THAT(tick_labels({.low = -0.13, .high = 0.31}, 5),
              ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(tick_labels({.log = true, .low = 1e-12, .high = 10}, 4),
              ElementsAre("1e-10", "1e-5", "1"));
}

TEST(Chart, NamesStayText) {
  const std::string name = "<script>'a' & \"b\"\x01";
  const std::string escaped = "&#60;script&#62;&#39;a&#39; &#38; &#34;b&#34; <";
  for (const std::string& svg :
       {to_svg(Chart{.title = name, .x = {.label = name}, .series = {{name, {0, 1}, {0, 1}}}}),
        to_svg(HeatMap{.columns = {name}, .rows = {name}, .values = Matrix::Ones(1, 1)})}) {
    EXPECT_THAT(svg, HasSubstr(escaped));
    EXPECT_THAT(svg, Not(HasSubstr("<script")));
  }
}

TEST(Chart, MissingFlatAndInfiniteValuesGiveFiniteCoordinates) {
  for (const bool log : {false, true}) {
    for (const double value : {0.0, 5.0, std::nan(""), HUGE_VAL}) {
      const std::string svg =
          to_svg(Chart{.y = {.log = log}, .series = {{.x = {0, 1, 2}, .y = {value, NAN, value}}}});
      EXPECT_THAT(svg, Not(testing::ContainsRegex("nan|inf")));
    }
  }
}

}  // namespace
}  // namespace robsid
