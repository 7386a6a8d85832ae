#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "report/html/time_chart.hpp"

namespace robsid::html {
namespace {

constexpr Index kMostSignals = 60;
constexpr Index kSignalsInView = 8;
/// Past this many signals their lines get coarser, which bounds the size of the page.
constexpr double kSignalsInFullDetail = 36;

/// The most involved states first, and the inputs last.
std::vector<Index> signal_order(const Evidence& evidence) {
  std::vector<Index> columns = evidence.states;
  const Index all = evidence.log.signals.cols();
  while (std::ssize(columns) < std::min(all, kMostSignals)) columns.push_back(std::ssize(columns));

  columns.resize(std::min(all, kMostSignals));
  return columns;
}

void draw_shifts(const Evidence& evidence, const std::string& state, Chart& chart) {
  constexpr std::size_t kMostLines = 10;
  for (const Shift& shift : evidence.shifts) {
    if (shift.channel != state || chart.series.size() > kMostLines) continue;
    chart.series.push_back(shift_line(shift, evidence.log));
  }
}

std::string signal_chart(const Evidence& evidence, Index column, double detail) {
  const Dataset& log = evidence.log;
  const Index states = std::ssize(log.states);
  const Range rows{0, log.signals.rows()};
  return full_width([&](double width) {
    Chart chart = time_chart(log, rows, shaded_events(evidence), width);
    chart.title = column < states ? log.states[column] : log.inputs[column - states] + " (input)";
    chart.series = {envelope(log.signals.column(column), rows, detail * (width - 96))};
    if (column >= states) chart.series[0].stroke.color = kPalette[2];
    if (column < states) draw_shifts(evidence, log.states[column], chart);
    return chart;
  });
}

}  // namespace

std::string signals_section(const Evidence& evidence) {
  const std::vector<Index> columns = signal_order(evidence);
  const Index drawn = std::ssize(columns);
  const Index all = evidence.log.signals.cols();
  const double detail = std::min(1.0, kSignalsInFullDetail / static_cast<double>(drawn));
  std::string html;
  if (evidence.flagged.any() || !evidence.shifts.empty()) {
    html = note(fmt::format(
        "{}{}The most involved states come first.",
        evidence.flagged.any() ? "The events listed below are shaded. " : "",
        evidence.shifts.empty() ? "" : "A black line shows the two levels of a lasting shift. "));
  }
  std::string others;
  for (Index index = 0; index < drawn; ++index) {
    (index < kSignalsInView ? html : others) += signal_chart(evidence, columns[index], detail);
  }
  if (drawn < all) others += note(counted(all - drawn, "further signal") + " not drawn.");
  if (!others.empty()) html += folded(counted(all - kSignalsInView, "more signal"), others);
  return section("Signals", html);
}

std::string score_section(const Evidence& evidence) {
  const Dataset& log = evidence.log;
  const Vector scores =
      evidence.scores.unaryExpr([](double score) { return std::clamp(score, 1e-2, 1e6); });
  const Range rows{0, scores.size()};
  double highest = 2;
  for (const double score : scores) highest = std::fmax(highest, score);
  const std::string html = full_width([&](double width) {
    Chart chart = time_chart(log, rows, shaded_events(evidence), width);
    chart.height = 260;
    chart.y = {.log = true, .low = 1e-2, .high = 2 * highest};
    chart.series = {envelope({scores.data(), scores.data() + scores.size()}, rows, width - 96),
                    {.name = "limit",
                     .x = {chart.x.low, chart.x.high},
                     .y = {1, 1},
                     .stroke = {.color = kPalette[1], .width = 1.6, .dashed = true}}};
    chart.series[0].name = "score";
    return chart;
  });
  return section(
      "Score", note("How far each step is from the model, as a multiple of the limit for healthy "
                    "steps. A step above 1 is flagged. Scores are drawn from 0.01 to a million.") +
                   html);
}

}  // namespace robsid::html
