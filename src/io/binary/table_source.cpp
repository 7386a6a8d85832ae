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

/// Stretches of rows from the start to the end, so that steps between neighbours can be judged.
std::vector<TableTile> sampled_tiles(const StoredTable& stored) {
  constexpr Index kStretches = 8;
  constexpr Index kLength = 32;
  const Index rows = stored.table.rows;
  std::vector<TableTile> sample;
  for (Index stretch = 0, end = 0; stretch < kStretches && end < rows; ++stretch) {
    const Index start = std::max((rows - kLength) * stretch / (kStretches - 1), end);
    end = std::min(rows, start + kLength);
    sample.emplace_back(stored, Range{start, end});
  }
  return sample;
}

template <class Visit>
void for_each_row(const std::vector<TableTile>& tiles, const Visit& visit) {
  for (const TableTile& tile : tiles) {
    for (Index row = tile.rows().begin; row < tile.rows().end; ++row) visit(tile, row);
  }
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
  TableSource(StoredTable stored, const LogOptions& options)
      : stored_(std::move(stored)), missing_(options.missing) {
    name = table_.name;
    expected_rows = table_.rows;
    for (const Column& column : table_.columns) {
      require(!column.type.empty() || stored_.file || std::ssize(column.text) == table_.rows,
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
    const Index tile_rows = std::clamp<Index>((1 << 18U) / std::ssize(columns), 32, 2048);
    const Index tiles = (table_.rows + tile_rows - 1) / tile_rows;
    std::vector<std::string> problems(tiles);
    std::vector<int> decimals(tiles);
    context.parallel_for(tiles, [&](Index index) {
      const Range rows{index * tile_rows, std::min(table_.rows, (index + 1) * tile_rows)};
      problems[index] = read_tile(request, TableTile(stored_, rows), store,
                                  {first + rows.begin, first + rows.end}, decimals[index]);
    });
    for (const std::string& problem : problems) require(problem.empty(), "{}, {}", name, problem);
    store.stamp_decimals = std::max(store.stamp_decimals, std::ranges::max(decimals));
    return {};
  }

 private:
  [[nodiscard]] bool holds_numbers(Index col) const {
    return types_[col] && !types_[col]->is_time();
  }

  /// Binary values are spelled out only where they do not fit their role, or name a run.
  [[nodiscard]] std::string text(const TableTile& tile, Index col, Index row) const {
    if (!types_[col]) return std::string(trim(tile.text(col, row)));
    if (holds_numbers(col)) return types_[col]->to_text(tile.address(col, row));
    const auto instant = types_[col]->to_instant(tile.address(col, row));
    return instant ? TimeFormat(columns[col].formats[0]).print(*instant) : "";
  }

  void profile(const LogOptions& options) {
    const std::vector<TableTile> sample = sampled_tiles(stored_);
    std::vector<Cells> texts(types_.size());
    for (std::size_t col = 0; col < types_.size(); ++col) {
      if (types_[col]) continue;
      for_each_row(sample, [&](const TableTile& tile, Index row) {
        texts[col].push_back(trim(tile.text(col, row)));
      });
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

  void profile_numbers(Index col, const std::vector<TableTile>& sample) {
    Profile& column = columns[col];
    column.style = {};
    for_each_row(sample, [&](const TableTile& tile, Index row) {
      types_[col]->to_doubles(tile.address(col, row), 0, {&column.values.emplace_back(), 1});
    });
    missing_.blank_out(column.values);
    column.filled =
        std::ranges::count_if(column.values, [](double value) { return std::isfinite(value); });
    if (column.filled > 0) column.kind = CellKind::kNumber;
  }

  void profile_times(Index col, const std::vector<TableTile>& sample) {
    Profile& column = columns[col];
    bool whole_days = true;
    std::optional<Instant> example;
    for_each_row(sample, [&](const TableTile& tile, Index row) {
      const auto instant = types_[col]->to_instant(tile.address(col, row));
      column.values.push_back(instant ? instant->since(0) : kMissing);
      whole_days &= !instant || (instant->seconds % kSecondsPerDay == 0 && instant->nanos == 0);
      if (instant && !example) example = instant;
    });
    const char* date_format = whole_days ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S";
    column.formats = {types_[col]->is_date() ? date_format : "%J days %H:%M:%S"};
    column.kind = example ? CellKind::kStamp : CellKind::kEmpty;
    if (example) column.example = TimeFormat(column.formats[0]).print(*example);
  }

  /// Copies stamps that need no parsing, and returns whether they are such.
  bool copy_stamps(const Request& request, const TableTile& tile, RowStore& store, Range target,
                   int& decimals) const {
    const TimeRequest& time = *request.time;
    const auto& type = types_[time.column];
    if (!type || time.clock_column) return false;
    if (!type->is_time()) {
      if (time.format.kind() != TimeFormat::Kind::kNumber) return false;
      copy_numbers(tile, time.column, store, request.time_slot(), target);
      return true;
    }
    store.write(request.time_slot(), target, [&](std::span<double> stamps) {
      for (Index k = 0; k < target.size(); ++k) {
        const auto instant = type->to_instant(tile.address(time.column, tile.rows().begin + k));
        stamps[k] = instant ? instant->since(time.origin) : kMissing;
        decimals = std::max(decimals, instant ? instant->decimals : 0);
      }
    });
    if (request.keeps_zones) {
      store.write(request.zone_slot(), target,
                  [](std::span<double> zones) { std::ranges::fill(zones, 0); });
    }
    return true;
  }

  void copy_numbers(const TableTile& tile, Index col, RowStore& store, Index slot,
                    Range target) const {
    store.write(slot, target, [&](std::span<double> values) {
      types_[col]->to_doubles(tile.address(col, tile.rows().begin), table_.columns[col].stride,
                              values);
    });
  }

  /// Reads a tile to the store's `target` rows. Returns the first problem, if there is one.
  std::string read_tile(const Request& request, const TableTile& tile, RowStore& store,
                        Range target, int& decimals) const {
    std::vector<Index> spelled;  // The slots that go through text.
    for (Index slot = 0; slot < request.time_slot(); ++slot) {
      if (holds_numbers(request.numbers[slot])) {
        copy_numbers(tile, request.numbers[slot], store, slot, target);
      } else {
        spelled.push_back(slot);
      }
    }
    const bool spelled_time = request.time && !copy_stamps(request, tile, store, target, decimals);
    for (Index slot = spelled_time ? request.time_slot() : request.run_slot();
         slot < request.slots(); ++slot) {
      spelled.push_back(slot);
    }
    if (spelled.empty()) return "";
    CellReader reader(request, columns, missing_, &store.labels);
    Matrix values(target.size(), request.slots());
    for (Index k = 0, row = tile.rows().begin; k < target.size(); ++k, ++row) {
      for (const Index slot : spelled) {
        if (!read_slot(request, tile, slot, row, reader, &values(k, 0))) {
          return fmt::format("row {}, {}", row + 1, reader.problem());
        }
      }
    }
    for (const Index slot : spelled) {
      store.write(slot, target, [&](std::span<double> out) {
        Eigen::Map<Vector>(out.data(), values.rows()) = values.col(slot);
      });
    }
    decimals = std::max(decimals, reader.decimals());
    return "";
  }

  bool read_slot(const Request& request, const TableTile& tile, Index slot, Index row,
                 CellReader& reader, double* values) const {
    const auto cell = [&](Index col) { return text(tile, col, row); };
    if (slot < request.time_slot()) return reader.number(slot, cell(request.numbers[slot]), values);
    if (slot == request.run_slot()) return reader.run(cell(*request.run), values);
    if (slot != request.time_slot()) return true;  // The zone came with the stamp.
    const auto& clock = request.time->clock_column;
    return reader.stamp(cell(request.time->column), clock ? cell(*clock) : "", values);
  }

  StoredTable stored_;
  const Table& table_ = stored_.table;
  MissingCells missing_;
  std::vector<std::optional<ScalarType>> types_;  ///< None for text.
};

}  // namespace

std::unique_ptr<LogSource> open_table(Table table, const LogOptions& options) {
  require(table.rows > 0 && !table.columns.empty(), "{} has no data", table.name);
  if (options.transpose) table = transposed_table(table);
  return open_table(StoredTable{std::move(table)}, options);
}

std::unique_ptr<LogSource> open_table(StoredTable table, const LogOptions& options) {
  require_few_enough_columns(std::ssize(table.table.columns), table.table.name);
  return std::make_unique<TableSource>(std::move(table), options);
}

}  // namespace robsid::io
