#include <fmt/core.h>

#include <utility>

#include "report/chart.hpp"
#include "robsid/files.hpp"
#include "robsid/reproduce.hpp"

namespace robsid {
namespace {

Series error_series(std::string name, const std::vector<Index>& steps, const Matrix& curve,
                    std::string_view color) {
  const auto column = [&](Index col) {
    return std::vector<double>(curve.col(col).begin(), curve.col(col).end());
  };
  return {.name = std::move(name),
          .x = {steps.begin(), steps.end()},
          .y = column(1),
          .low = column(0),
          .high = column(2),
          .stroke = {.color = color, .width = 2.2}};
}

std::string error_svg(const Reproduction& paper, const ErrorCurves& curves, const char* title) {
  return to_svg(Chart{
      .title = fmt::format("{}: median and 10-90% band of {} seeds", title, paper.seeds),
      .x = {.label = "time steps in the log", .high = static_cast<double>(paper.steps.back())},
      .y = {.label = "error of A (Frobenius norm)", .log = true},
      .series = {error_series("problem (1)", paper.steps, curves.sum_of_norms, kPalette[0]),
                 error_series("least squares", paper.steps, curves.least_squares, kPalette[1])}});
}

std::string error_csv(const Reproduction& paper, const ErrorCurves& curves) {
  std::string csv =
      "steps,sum_of_norms_p10,sum_of_norms_median,sum_of_norms_p90,"
      "least_squares_p10,least_squares_median,least_squares_p90\n";
  for (Index row = 0; row < std::ssize(paper.steps); ++row) {
    csv += std::to_string(paper.steps[row]);
    for (const Matrix* curve : {&curves.sum_of_norms, &curves.least_squares}) {
      for (const double error : curve->row(row)) csv += fmt::format(",{:.6g}", error);
    }
    csv += '\n';
  }
  return csv;
}

std::string recovery_svg(const Reproduction& paper) {
  HeatMap map{.title = fmt::format("Exact recovery by problem (1), in % of {} seeds", paper.seeds),
              .x_label = "time steps in the log",
              .y_label = "attacked share",
              .values = 100 * paper.recovery_rate.colwise().reverse(),
              .limit = 100};
  for (const Index steps : paper.map_steps) map.columns.push_back(std::to_string(steps));
  for (const double share : paper.map_shares) {
    map.rows.insert(map.rows.begin(), fmt::format("{:.0f}%", 100 * share));
  }
  return to_svg(map);
}

std::string recovery_csv(const Reproduction& paper) {
  std::string csv = "share,steps,recovery_rate\n";
  for (Index row = 0; row < paper.recovery_rate.rows(); ++row) {
    for (Index col = 0; col < paper.recovery_rate.cols(); ++col) {
      csv += fmt::format("{},{},{:.6g}\n", paper.map_shares[row], paper.map_steps[col],
                         paper.recovery_rate(row, col));
    }
  }
  return csv;
}

}  // namespace

std::vector<std::filesystem::path> save_figures(const Reproduction& reproduction,
                                                const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw FileError("create", folder, error);
  std::vector<std::filesystem::path> paths;
  const auto save = [&](const char* name, const std::string& text) {
    write_file(paths.emplace_back(folder / name), text);
  };
  save("figure1.svg", error_svg(reproduction, reproduction.noiseless, "30% attacked, no noise"));
  save("figure1.csv", error_csv(reproduction, reproduction.noiseless));
  save("figure2.svg", error_svg(reproduction, reproduction.noisy, "30% attacked, with noise"));
  save("figure2.csv", error_csv(reproduction, reproduction.noisy));
  save("recovery_map.svg", recovery_svg(reproduction));
  save("recovery_map.csv", recovery_csv(reproduction));
  return paths;
}

}  // namespace robsid
