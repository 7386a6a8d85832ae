#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/binary/scalar_type.hpp"
#include "io/log/log_source.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {
namespace {

constexpr Index kTileRows = 2048;

/// Stretches of rows from the start to the end, so that steps between neighbours can be judged.
std::vector<Index> sampled_rows(Index rows) {
  constexpr Index kStretches = 8;
  constexpr Index kLength = 32;
  std::vector<Index> sample;
  for (Index stretch = 0; stretch < kStretches; ++stretch) {
    const Index start = std::max((rows - kLength) * stretch / (kStretches - 1),
                                 sample.empty() ? 0 : sample.back() + 1);
    for (Index row = start; row < std::min(rows, start + kLength); ++row) sample.push_back(row);
  }
  return sample;
}

/// Swaps the rows and columns of a matrix, which is a table whose columns lie evenly in memory.
Table transposed_table(const Table& table) {
  const Column& first = table.columns.front();
  const auto offset = [&](std::size_t col) {
    return static_cast<const char*>(table.columns[col].data) - static_cast<const char*>(first.data);
  };
  const Index spacing = table.columns.size() > 1 ? offset(1) : 0;
  for (Index col = 0; col < std::ssize(table.columns); ++col) {
    const Column& column = table.columns[col];
    require(!column.type.empty() && column.type == first.type && column.stride == first.stride &&
                column.name.empty() && offset(col) == col * spacing,
            "{} has named columns, and only text or one matrix can be transposed", table.name);
  }
  require(table.rows <= kMaxFileColumns, "{} has {} columns once transposed, and the limit is {}",
          table.name, table.rows, kMaxFileColumns);
  Table result{.name = table.name, .rows = std::ssize(table.columns), .owner = table.owner};
  for (Index row = 0; row < table.rows; ++row) {
    const char* start = static_cast<const char*>(first.data) + row * first.stride;
    result.columns.push_back({.type = first.type, .data = start, .stride = spacing});
  }
  return result;
}

class TableSource final : public LogSource {
 public:
  TableSource(Table table, const LogOptions& options)
      : table_(std::move(table)), missing_(options.missing) {
    name = table_.name;
    expected_rows = table_.rows;
    for (const Column& column : table_.columns) {
      require(!column.type.empty() || std::ssize(column.text) == table_.rows,
              "{} has {} rows, but its column \"{}\" has {}", name, table_.rows, column.name,
              column.text.size());
      types_.push_back(column.type.empty() ? std::nullopt
                                           : std::optional(ScalarType(column.type, name)));
    }
    profile(options);
  }

  std::vector<Notice> read(const Request& request, RowStore& store,
                           Context& context) const override {
    const Index first = store.append(table_.rows).begin;
    const Index tiles = (table_.rows + kTileRows - 1) / kTileRows;
    std::vector<std::string> problems(tiles);
    std::vector<int> decimals(tiles);
    context.parallel_for(tiles, [&](Index tile) {
      const Range rows{tile * kTileRows, std::min(table_.rows, (tile + 1) * kTileRows)};
      problems[tile] = read_tile(request, rows, store, first + rows.begin, decimals[tile]);
    });
    for (const std::string& problem : problems) require(problem.empty(), "{}, {}", name, problem);
    store.stamp_decimals = std::max(store.stamp_decimals, std::ranges::max(decimals));
    return {};
  }

 private:
  [[nodiscard]] const char* address(Index col, Index row) const {
    return static_cast<const char*>(table_.columns[col].data) + row * table_.columns[col].stride;
  }

  [[nodiscard]] bool holds_numbers(Index col) const {
    return types_[col] && !types_[col]->is_time();
  }

  /// Binary values are spelled out only where they do not fit their role, or name a run.
  [[nodiscard]] std::string text(Index col, Index row) const {
    if (!types_[col]) return std::string(trim(table_.columns[col].text[row]));
    if (holds_numbers(col)) return types_[col]->to_text(address(col, row));
    const auto instant = types_[col]->to_instant(address(col, row));
    return instant ? TimeFormat(columns[col].formats[0]).print(*instant) : "";
  }

  void profile(const LogOptions& options) {
    const std::vector<Index> sample = sampled_rows(table_.rows);
    std::vector<Cells> texts(types_.size());
    for (std::size_t col = 0; col < types_.size(); ++col) {
      if (types_[col]) continue;
      for (const Index row : sample) texts[col].push_back(trim(table_.columns[col].text[row]));
    }
    columns = profile_columns(texts, 0, options);
    for (Index col = 0; col < std::ssize(columns); ++col) {
      columns[col].name = table_.columns[col].name;
      columns[col].is_index = table_.columns[col].is_index;
      if (holds_numbers(col)) {
        profile_numbers(col, sample);
      } else if (types_[col]) {
        profile_times(col, sample);
      }
    }
    make_names_distinct(columns);
  }

  void profile_numbers(Index col, const std::vector<Index>& sample) {
    Profile& column = columns[col];
    column.style = {};
    for (const Index row : sample) {
      types_[col]->to_doubles(address(col, row), 0, {&column.values.emplace_back(), 1});
    }
    missing_.blank_out(column.values);
    column.filled =
        std::ranges::count_if(column.values, [](double value) { return std::isfinite(value); });
    if (column.filled > 0) column.kind = CellKind::kNumber;
  }

  void profile_times(Index col, const std::vector<Index>& sample) {
    Profile& column = columns[col];
    bool whole_days = true;
    std::optional<Index> example;
    for (const Index row : sample) {
      const auto instant = types_[col]->to_instant(address(col, row));
      column.values.push_back(instant ? instant->since(0) : kMissing);
      whole_days &= !instant || (instant->seconds % kSecondsPerDay == 0 && instant->nanos == 0);
      if (instant && !example) example = row;
    }
    const char* date_format = whole_days ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S";
    column.formats = {types_[col]->is_date() ? date_format : "%J days %H:%M:%S"};
    column.kind = example ? CellKind::kStamp : CellKind::kEmpty;
    if (example) column.example = text(col, *example);
  }

  /// Copies stamps that need no parsing, and returns whether they are such.
  bool copy_stamps(const Request& request, Range rows, RowStore& store, Index target,
                   int& decimals) const {
    const TimeRequest& time = *request.time;
    const auto& type = types_[time.column];
    if (!type || time.clock_column) return false;
    const auto stamps = store.column(request.time_slot()).subspan(target, rows.size());
    if (!type->is_time()) {
      if (time.format.kind() != TimeFormat::Kind::kNumber) return false;
      type->to_doubles(address(time.column, rows.begin), table_.columns[time.column].stride,
                       stamps);
      return true;
    }
    for (Index row = rows.begin; row < rows.end; ++row) {
      const auto instant = type->to_instant(address(time.column, row));
      stamps[row - rows.begin] = instant ? instant->since(time.origin) : kMissing;
      decimals = std::max(decimals, instant ? instant->decimals : 0);
    }
    if (request.keeps_zones) {
      std::ranges::fill(store.column(request.zone_slot()).subspan(target, rows.size()), 0);
    }
    return true;
  }

  /// Reads `rows` to the store's rows from `target` on. Returns the first problem, if there is one.
  std::string read_tile(const Request& request, Range rows, RowStore& store, Index target,
                        int& decimals) const {
    std::vector<Index> spelled;  // The slots that go through text.
    for (Index slot = 0; slot < request.time_slot(); ++slot) {
      const Index col = request.numbers[slot];
      if (holds_numbers(col)) {
        types_[col]->to_doubles(address(col, rows.begin), table_.columns[col].stride,
                                store.column(slot).subspan(target, rows.size()));
      } else {
        spelled.push_back(slot);
      }
    }
    const bool spelled_time = request.time && !copy_stamps(request, rows, store, target, decimals);
    for (Index slot = spelled_time ? request.time_slot() : request.run_slot();
         slot < request.slots(); ++slot) {
      spelled.push_back(slot);
    }
    CellReader reader(request, columns, missing_, &store.labels);
    std::vector<double> values(request.slots());
    for (Index row = rows.begin; !spelled.empty() && row < rows.end; ++row) {
      for (const Index slot : spelled) {
        if (!read_slot(request, slot, row, reader, values.data())) {
          return fmt::format("row {}, {}", row + 1, reader.problem());
        }
        store.column(slot)[target + row - rows.begin] = values[slot];
      }
    }
    decimals = std::max(decimals, reader.decimals());
    return "";
  }

  bool read_slot(const Request& request, Index slot, Index row, CellReader& reader,
                 double* values) const {
    if (slot < request.time_slot())
      return reader.number(slot, text(request.numbers[slot], row), values);
    if (slot == request.run_slot()) return reader.run(text(*request.run, row), values);
    if (slot != request.time_slot()) return true;  // The zone came with the stamp.
    const auto& clock = request.time->clock_column;
    return reader.stamp(text(request.time->column, row), clock ? text(*clock, row) : "", values);
  }

  Table table_;
  MissingCells missing_;
  std::vector<std::optional<ScalarType>> types_;  ///< None for text.
};

}  // namespace

std::unique_ptr<LogSource> open_table(Table table, const LogOptions& options) {
  require(table.rows > 0 && !table.columns.empty(), "{} has no data", table.name);
  if (options.transpose) table = transposed_table(table);
  require(std::ssize(table.columns) <= kMaxFileColumns,
          "{} has {} columns, and the limit is {}; if time runs along the columns, use --transpose",
          table.name, table.columns.size(), kMaxFileColumns);
  return std::make_unique<TableSource>(std::move(table), options);
}

}  // namespace robsid::io
