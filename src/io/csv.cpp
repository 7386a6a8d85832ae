#include "robsid/csv.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "core/context.hpp"
#include "core/memory.hpp"
#include "core/require.hpp"

namespace robsid {
namespace {

std::string csv_quoted(std::string_view text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// The user's own text as a cell that stays text in a spreadsheet.
std::string csv_name(const std::string& text) {
  return csv_quoted(text.find_first_of("=+-@\t\r") == 0 ? '\'' + text : text);
}

/// The values of `columns`, and the stamps of `time`, start at the first of `rows`.
std::string csv_lines(const Dataset& dataset, Range rows, const Timeline& time,
                      const std::vector<CsvColumn>& columns) {
  std::string text;
  constexpr std::size_t kLongestCell = 32;
  std::vector<char> cells(kLongestCell * columns.size());
  text.reserve(20 * columns.size() * rows.size());
  auto run = std::ranges::upper_bound(dataset.runs, rows.begin, {}, &Range::end);
  for (Index row = 0; row < rows.size(); ++row) {
    while (rows.begin + row >= run->end) ++run;
    if (dataset.runs.size() > 1) {
      const Index index = run - dataset.runs.begin();
      text += dataset.run_names.empty() ? std::to_string(index + 1)
                                        : csv_name(dataset.run_names[index]);
      text += ',';
    }
    if (time.stamps.values.rows() > 0) text += csv_quoted(stamp_text(time, row)) + ',';
    char* end = cells.data();
    for (const CsvColumn& column : columns) {
      const double value = column.values(row, 0);
      if (std::isfinite(value)) end = fmt::format_to(end, FMT_COMPILE("{}"), value);
      *end++ = ',';
    }
    text.append(cells.data(), end);
    text.back() = '\n';
  }
  return text;
}

/// Writes the header, and then the lines that `lines` makes of blocks of rows, on several threads.
void write_blocks(const Dataset& dataset, const std::vector<std::string>& names,
                  const std::function<std::string(Range)>& lines, const TextSink& sink,
                  Context& context) {
  std::string header = dataset.runs.size() > 1 ? "run," : "";
  if (dataset.time.stamps.values.rows() > 0) {
    header +=
        csv_name(dataset.time.clock.column.empty() ? "time" : dataset.time.clock.column) + ',';
  }
  for (const std::string& name : names) header += csv_name(name) + ',';
  header.back() = '\n';
  sink(header);

  const Index rows = dataset.signals.rows();
  const Index block_rows = 1 + 16'384 / std::ssize(names);
  std::vector<std::string> blocks(std::size_t{4} * context.threads());
  for (Index first = 0; first < rows; first += block_rows * std::ssize(blocks)) {
    context.report("writing", static_cast<double>(first) / static_cast<double>(rows));
    context.parallel_for(std::ssize(blocks), [&](Index block) {
      const Index begin = first + block * block_rows;
      blocks[block] = begin < rows ? lines({begin, std::min(rows, begin + block_rows)}) : "";
    });
    for (const std::string& block : blocks) sink(block);
  }
}

/// The number of each row within its run, in the log before it was thinned.
Vector row_numbers(const Dataset& dataset, Range rows) {
  Vector numbers(rows.size());
  auto run = std::ranges::upper_bound(dataset.runs, rows.begin, {}, &Range::end);
  for (Index row = rows.begin; row < rows.end; ++row) {
    while (row >= run->end) ++run;
    numbers[row - rows.begin] =
        static_cast<double>((row - run->begin) * dataset.time.clock.every + 1);
  }
  return numbers;
}

std::string step_lines(const Fit& fit, Range rows) {
  const Findings& findings = *fit.findings;
  Vector scores(rows.size());
  if (findings.on_disk.cols() > 0) {
    findings.on_disk.copy(0, rows.begin, std::span(scores.data(), rows.size()));
  } else {
    scores = findings.scores.segment(rows.begin, rows.size());
  }
  const Vector flagged = (scores.array() > 1).cast<double>();
  const Vector numbers = row_numbers(fit.dataset, rows);
  const Matrix pushes = disturbances(fit, rows, 1);
  std::vector<CsvColumn> columns{{"", scores}, {"", flagged}};
  if (fit.dataset.time.stamps.values.cols() == 0) columns.insert(columns.begin(), {"", numbers});
  for (Index state = 0; state < pushes.cols(); ++state) columns.push_back({"", pushes.col(state)});
  return csv_lines(fit.dataset, rows, slice(fit.dataset.time, rows), columns);
}

}  // namespace

std::vector<CsvColumn> csv_columns(const Dataset& dataset) {
  std::vector<CsvColumn> columns;
  for (const auto* names : {&dataset.states, &dataset.inputs}) {
    for (const std::string& name : *names) {
      const std::span<const double> values = dataset.signals.column(std::ssize(columns));
      columns.push_back({name, {values.data(), std::ssize(values), 1, 1, 0}});
    }
  }
  return columns;
}

void write_csv(const Dataset& dataset, const std::vector<CsvColumn>& columns, const TextSink& sink,
               int threads, const Progress& progress) {
  const Index rows = dataset.signals.rows();
  require(!columns.empty(), "there are no columns to write");
  std::vector<std::string> names;
  for (const CsvColumn& column : columns) {
    require(column.values.rows == rows && column.values.cols == 1,
            "\"{}\" is {} by {}, but must be one column of {} rows", column.name,
            column.values.rows, column.values.cols, rows);
    names.push_back(column.name);
  }
  const auto lines = [&](Range block) {
    std::vector<CsvColumn> own = columns;
    for (CsvColumn& column : own) column.values.data += block.begin * column.values.row_stride;
    return csv_lines(dataset, block, slice(dataset.time, block), own);
  };
  Context context(threads, progress);
  write_blocks(dataset, names, lines, sink, context);
}

void write_steps(const Fit& fit, const TextSink& sink, int threads, const Progress& progress) {
  require(fit.findings.has_value(), "the fit has no findings yet; call assess() first");
  std::vector<std::string> names{"score", "flagged"};
  if (fit.dataset.time.stamps.values.cols() == 0) names.insert(names.begin(), "row");
  for (const std::string& state : fit.model.states) names.push_back("d_" + state);
  constexpr Index kPerThread = 12 << 20U;
  Context context(threads_within(fit.dataset.signals.memory_limit(), kPerThread, threads),
                  progress);
  write_blocks(
      fit.dataset, names, [&](Range rows) { return step_lines(fit, rows); }, sink, context);
}

}  // namespace robsid
