#pragma once

#include <cstdint>
#include <string_view>

// What a column's name says of its role.
namespace robsid::io {

enum class TimeName : std::uint8_t {
  kNo,
  kIfEven,   ///< "T", "step": time only if it rises in even steps.
  kPartly,   ///< "t", "run_time", "Elapsed (s)".
  kPlainly,  ///< "time", "timestamp", "Date".
};

TimeName time_name(std::string_view name);

/// "date", "month" and the like, whose digits may spell a date.
bool is_date_name(std::string_view name);

/// "year", "Month", "hour".
bool is_calendar_name(std::string_view name);

/// "Comment", "notes".
bool is_remark_name(std::string_view name);

/// "u", "u1", "u_flow", "uEst", "input2".
bool is_input_name(std::string_view name);

/// "index", "Unnamed: 0", "#".
bool is_index_name(std::string_view name);

/// "anomaly", "ATT_FLAG".
bool is_label_name(std::string_view name);

/// "run", "Trial", "machine_id".
bool is_run_name(std::string_view name);

/// "m/s", "[V]", "-", or nothing.
bool is_unit(std::string_view cell);

/// "Total", "Mean:" and the like, as they begin a row below a table.
bool is_statistic_name(std::string_view cell);

}  // namespace robsid::io
