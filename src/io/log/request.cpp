#include "io/log/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/encoding.hpp"

namespace robsid::io {

Index RunLabels::code(std::string_view label) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = codes_.emplace(label, std::ssize(labels_));
  if (is_new) labels_.push_back(cell_text(label));
  return entry->second;
}

CellReader::CellReader(const Request& request, std::span<const Profile> columns,
                       const MissingCells& missing, RunLabels* labels)
    : request_(&request), columns_(columns), missing_(&missing), labels_(labels) {}

bool CellReader::number(Index slot, std::string_view cell, double* row) {
  const Index column = request_->numbers[slot];
  const NumberStyle& style = columns_[column].style;
  if (const auto value = parse_cell(cell, style, *missing_)) {
    row[slot] = *value;
    return true;
  }
  switch (classify(cell, *missing_)) {
    case CellKind::kNumber:
      return reject(column, cell,
                    fmt::format("is not a number like the others, whose decimal mark is \"{}\"; "
                                "correct it, or see --decimal",
                                style.decimal_mark));
    case CellKind::kText:
      return reject(column, cell,
                    "is not a number; if it stands for no value, give it to --missing");
    default:
      return reject(column, cell, "is not a number");
  }
}

bool CellReader::stamp(std::string_view cell, std::string_view clock_cell, double* row) {
  const TimeRequest& time = *request_->time;
  const std::string_view text = time.clock_column ? ((joined_ = cell) += ' ') += clock_cell : cell;
  double& value = row[request_->time_slot()];
  if (time.format.kind() == TimeFormat::Kind::kNumber) {
    const auto number = parse_cell(cell, columns_[time.column].style, *missing_);
    value = number.value_or(kMissing);
    return number || reject(time.column, cell, "is not a number, as the other times are");
  }
  const Instant* const instant = stamps_.parse(time.format, text);
  if (request_->keeps_zones) row[request_->zone_slot()] = instant == nullptr ? 0 : instant->zone;
  if (instant != nullptr) {
    value = instant->since(time.origin);
    decimals_ = std::max(decimals_, instant->decimals);
    return true;
  }
  value = kMissing;
  return missing_->contains(cell) || (time.clock_column && missing_->contains(clock_cell)) ||
         reject(time.column, text,
                fmt::format("is not a time in the format \"{}\"; correct it, or see --time-format",
                            time.format.name()));
}

bool CellReader::run(std::string_view cell, double* row) {
  auto known = known_runs_.find(cell);
  if (known == known_runs_.end()) {
    if (cell.empty() || text_prefix(cell) < cell.size()) {
      return reject(*request_->run, cell, "names no run; every row needs one");
    }
    known = known_runs_.emplace(cell, labels_->code(cell)).first;
  }
  row[request_->run_slot()] = static_cast<double>(known->second);
  return true;
}

bool CellReader::reject(Index column, std::string_view cell, std::string_view why) {
  problem_ =
      fmt::format("{}: {}", column_label(columns_, column),
                  text_prefix(cell) < cell.size() ? not_text_message()
                                                  : fmt::format("{} {}", excerpt(cell), why));
  return false;
}

std::string column_label(std::span<const Profile> columns, Index column) {
  const std::string& name = columns[column].name;
  return name.empty() ? fmt::format("column {}", column + 1)
                      : fmt::format("column {} ({})", column + 1, excerpt(name));
}

}  // namespace robsid::io
