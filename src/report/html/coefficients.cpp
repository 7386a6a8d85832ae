#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"

namespace robsid::html {
namespace {

constexpr Index kMostTableRows = 50;
constexpr Index kMostTableColumns = 50;

std::string short_number(double value, int digits) {
  const bool whole = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e6;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value + 0.0, digits);
}

/// `strength` gives the colour, from -1 to 1.
std::string heat_cell(double value, double error, double strength) {
  std::string html = short_number(value, 4);
  if (std::isfinite(error)) html += "<br><small>±" + short_number(error, 2) + "</small>";
  return wrapped(fmt::format("td style='background:{};color:#{}'", heat_color(strength),
                             std::abs(strength) > 0.6 ? "fff" : "000"),
                 html);
}

/// The given columns of [A B offset].
std::string heat_table(const Evidence& evidence, std::string_view title, Range columns) {
  const Model& model = evidence.fit.model;
  const Matrix values = coefficients(model);
  const Matrix& errors = evidence.fit.findings->standard_errors;
  const std::vector<std::string> names = regressor_names(model);
  const std::vector<Tap> taps =
      regressor_taps(model.structure, values.rows(), std::ssize(model.inputs));
  const Index rows = std::min(values.rows(), kMostTableRows);
  const Index end = std::min(columns.end, columns.begin + kMostTableColumns);

  std::string cells = tagged("th class=l", "next value of");
  const bool upright =
      end - columns.begin > 5 &&
      std::ranges::any_of(names, [](const std::string& name) { return name.size() > 10; });
  for (Index col = columns.begin; col < end; ++col) {
    cells += wrapped("th", tagged(upright ? "span class=upright" : "span", names[col]));
  }
  std::string html = wrapped("tr", cells);
  for (Index row = 0; row < rows; ++row) {
    cells = tagged("th class=l", model.states[row]);
    for (Index col = columns.begin; col < end; ++col) {
      const double moved = col < std::ssize(taps) ? evidence.spread[taps[col].column] : 0;
      const double effect = values(row, col) * moved / evidence.spread[row];
      // The root keeps a weak coupling visible beside a state's own strong memory.
      const double strength = std::copysign(std::sqrt(std::min(std::abs(effect), 1.0)), effect);
      cells += heat_cell(values(row, col),
                         col < errors.cols() && evidence.spread[row] > 0 ? errors(row, col) : NAN,
                         std::isfinite(effect) ? strength : 0);
    }
    html += wrapped("tr", cells) + '\n';
  }
  html = wrapped("div class=scroll", wrapped("table class=heat", html));
  if (rows < values.rows() || end < columns.end) {
    html += note(fmt::format("This is the first {} by {} of {} by {}; the model file has the rest.",
                             rows, end - columns.begin, values.rows(), columns.size()));
  }
  return tagged("h3", title) + html;
}

}  // namespace

std::string coefficient_tables(const Evidence& evidence) {
  const Model& model = evidence.fit.model;
  const Index inputs_begin = model.A.cols();
  const Index end = inputs_begin + model.B.cols() + (model.structure.offset ? 1 : 0);
  std::string how =
      "The next states are A times the states, plus B times the inputs, plus the offset. The "
      "numbers are in the log's units. The colour is free of units: it shows how far a column's "
      "usual movement moves the state, blue for up and red for down.";
  if (evidence.fit.findings->standard_errors.size() > 0) {
    how += " ± is one standard error; it is left out where the log does not support one.";
  }
  const std::string last = model.structure.offset ? ", and the offset" : "";
  const std::string first = "A, the effect of the states";
  if (model.inputs.empty()) return note(how) + heat_table(evidence, first + last, {0, end});
  return note(how) + heat_table(evidence, first, {0, inputs_begin}) +
         heat_table(evidence, "B, the effect of the inputs" + last, {inputs_begin, end});
}

}  // namespace robsid::html
