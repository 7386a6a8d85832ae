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

/// Coefficients with their names, and with how far the signal of each row and column usually moves.
struct CoefficientGrid {
  std::string corner{};
  Matrix values{};
  Matrix errors{};  ///< Empty if there are none.
  std::vector<std::string> row_names{};
  std::vector<std::string> column_names{};
  Vector row_spread{};
  Vector column_spread{};  ///< 0 leaves a column without colour.
};

std::string heat_table(const CoefficientGrid& grid, std::string_view title, Range columns) {
  const Matrix& values = grid.values;
  const Matrix& errors = grid.errors;
  const std::vector<std::string>& names = grid.column_names;
  const Index rows = std::min(values.rows(), kMostTableRows);
  const Index end = std::min(columns.end, columns.begin + kMostTableColumns);

  std::string cells = tagged("th class=l", grid.corner);
  const bool upright =
      end - columns.begin > 5 &&
      std::ranges::any_of(names, [](const std::string& name) { return name.size() > 10; });
  for (Index col = columns.begin; col < end; ++col) {
    cells += wrapped("th", tagged(upright ? "span class=upright" : "span", names[col]));
  }
  std::string html = wrapped("tr", cells);
  for (Index row = 0; row < rows; ++row) {
    cells = tagged("th class=l", grid.row_names[row]);
    for (Index col = columns.begin; col < end; ++col) {
      const double effect = values(row, col) * grid.column_spread[col] / grid.row_spread[row];
      // The root keeps a weak coupling visible beside a state's own strong memory.
      const double strength = std::copysign(std::sqrt(std::min(std::abs(effect), 1.0)), effect);
      cells += heat_cell(values(row, col),
                         col < errors.cols() && grid.row_spread[row] > 0 ? errors(row, col) : NAN,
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

std::string lag_tables(const Evidence& evidence) {
  const Model& model = evidence.fit.model;
  CoefficientGrid grid{.corner = "next value of",
                       .values = coefficients(model),
                       .errors = evidence.fit.findings->standard_errors,
                       .row_names = model.states,
                       .column_names = regressor_names(model),
                       .row_spread = evidence.spread};
  const Index end = grid.values.cols();
  grid.column_spread.setZero(end);
  Index col = 0;
  for (const Tap& tap : regressor_taps(model.structure, model.A.rows(), std::ssize(model.inputs))) {
    grid.column_spread[col++] = evidence.spread[tap.column];
  }
  std::string how =
      "The next states are A times the states, plus B times the inputs, plus the offset. The "
      "numbers are in the log's units. The colour is free of units: it shows how far a column's "
      "usual movement moves the state, blue for up and red for down.";
  if (model.structure.direct) how += " D, the direct term, follows B.";
  if (grid.errors.size() > 0) {
    how += " ± is one standard error; it is left out where the log does not support one.";
  }
  const std::string last = model.structure.offset ? ", and the offset" : "";
  const std::string first = "A, the effect of the states";
  if (model.inputs.empty()) return note(how) + heat_table(grid, first + last, {0, end});
  const std::string second = model.structure.direct ? "B and D" : "B";
  return note(how) + heat_table(grid, first, {0, model.A.cols()}) +
         heat_table(grid, second + ", the effect of the inputs" + last, {model.A.cols(), end});
}

/// One equation of a state-space model. Hidden states have no unit, so it has no colours.
std::string equation_table(const Model& model, std::string_view title, CoefficientGrid grid,
                           const Matrix& of_states, const Matrix& of_inputs, const Vector& offset) {
  grid.column_names = regressor_names(model);
  const Index columns = std::ssize(grid.column_names);
  grid.values.setZero(of_states.rows(), columns);
  grid.values.leftCols(of_states.cols()) = of_states;
  if (of_inputs.size() > 0) grid.values.middleCols(of_states.cols(), of_inputs.cols()) = of_inputs;
  if (model.structure.offset) grid.values.rightCols(1) = offset;
  grid.row_spread.setOnes(of_states.rows());
  grid.column_spread.setZero(columns);
  return heat_table(grid, title, {0, columns});
}

std::string state_space_tables(const Model& model) {
  return folded(
      "The matrices",
      note("The model keeps states, of which those named s1, s2, ... are not measured. The next "
           "states are A times the states, plus B times the inputs, plus the offset. The outputs "
           "are "
           "read from them likewise, through C and D. The model file has the Kalman gain too.") +
          equation_table(model, "A and B, which move the states",
                         {.corner = "next value of", .row_names = state_names(model)}, model.A,
                         model.B, model.offset) +
          equation_table(model, "C and D, which give the outputs",
                         {.corner = "value of", .row_names = model.states}, model.C, model.D,
                         model.output_offset));
}

}  // namespace

std::string coefficient_tables(const Evidence& evidence) {
  const Model& model = evidence.fit.model;
  return model.structure.kind() == ModelKind::kLags ? lag_tables(evidence)
                                                    : state_space_tables(model);
}

}  // namespace robsid::html
