#include <fmt/core.h>

#include "io/json.hpp"
#include "robsid/tracker.hpp"

namespace robsid {
namespace {

/// As MATLAB writes it: [1 2; 3 4].
std::string one_line(const Matrix& matrix) {
  std::string text = "[";
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index col = 0; col < matrix.cols(); ++col)
      text += fmt::format("{}{:.4g}", col > 0 ? " " : (row > 0 ? "; " : ""), matrix(row, col));
  }
  return text + ']';
}

}  // namespace

std::string summary(const TrackReport& report) {
  const Model& model = report.model;
  return fmt::format("{}  flagged {}  A {}{}{}\n", report.time, report.flagged, one_line(model.A),
                     model.B.size() > 0 ? "  B " + one_line(model.B) : "",
                     model.structure.offset ? "  offset " + one_line(model.offset) : "");
}

std::string to_json(const TrackReport& report) {
  return dump_json_line({{"row", report.row},
                         {"time", report.time},
                         {"flagged", report.flagged},
                         {"A", json_rows(report.model.A)},
                         {"B", json_rows(report.model.B)},
                         {"offset", json_list(report.model.offset)}});
}

}  // namespace robsid
