#include "robsid/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/context.hpp"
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

std::string csv_lines(const Dataset& dataset, const std::vector<CsvColumn>& columns, Range rows) {
  std::string text;
  std::array<char, 32> digits{};
  auto run = std::ranges::upper_bound(dataset.runs, rows.begin, {}, &Range::end);
  for (Index row = rows.begin; row < rows.end; ++row) {
    while (row >= run->end) ++run;
    if (dataset.runs.size() > 1) {
      const Index index = run - dataset.runs.begin();
      text += dataset.run_names.empty() ? std::to_string(index + 1)
                                        : csv_name(dataset.run_names[index]);
      text += ',';
    }
    if (dataset.time.stamps.values.rows() > 0)
      text += csv_quoted(stamp_text(dataset.time, row)) + ',';
    for (const CsvColumn& column : columns) {
      const double value = column.values(row, 0);
      if (std::isfinite(value)) {
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
      }
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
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
  std::string header = dataset.runs.size() > 1 ? "run," : "";
  if (dataset.time.stamps.values.rows() > 0) {
    header +=
        csv_name(dataset.time.clock.column.empty() ? "time" : dataset.time.clock.column) + ',';
  }
  for (const CsvColumn& column : columns) {
    require(column.values.rows == rows && column.values.cols == 1,
            "\"{}\" is {} by {}, but must be one column of {} rows", column.name,
            column.values.rows, column.values.cols, rows);
    header += csv_name(column.name) + ',';
  }
  header.back() = '\n';
  sink(header);

  Context context(threads, progress);
  const Index block_rows = 1 + 16'384 / std::ssize(columns);
  std::vector<std::string> blocks(std::size_t{4} * context.threads());
  for (Index first = 0; first < rows; first += block_rows * std::ssize(blocks)) {
    context.report("writing", static_cast<double>(first) / static_cast<double>(rows));
    context.parallel_for(std::ssize(blocks), [&](Index block) {
      const Index begin = first + block * block_rows;
      blocks[block] = csv_lines(dataset, columns, {begin, std::min(rows, begin + block_rows)});
    });
    for (const std::string& block : blocks) sink(block);
  }
}

}  // namespace robsid
