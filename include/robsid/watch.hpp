#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/log.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// Consecutive rows of a stream whose scores are above 1. Rows count from 0, bad ones included.
struct Alarm {
  Index start = 0;
  Index end = 0;                        ///< The last row so far.
  std::string from{};                   ///< The stamp of `start`, or "row N" from 1.
  std::string to{};                     ///< The same for `end`.
  double peak = 0;                      ///< The largest score so far.
  std::vector<std::string> channels{};  ///< At the peak, the most involved first.
  bool over = false;
};

/// One line for people, and one of JSON for programs.
std::string summary(const Alarm& alarm);
std::string to_json(const Alarm& alarm);

struct WatchOptions {
  LogOptions log{};                          ///< Its progress callback can end an endless stream.
  std::optional<double> false_alarm_rate{};  ///< By default the model's own.
  /// Called as soon as an alarm's first row is read, and again when the alarm is over.
  std::function<void(const Alarm&)> on_alarm{};
  /// Called with what is wrong with a row, which then counts as missing.
  std::function<void(Index line, std::string_view problem)> on_bad_row{};
  /// Called before waiting for more rows: the time to flush output.
  std::function<void()> on_idle{};
};

struct WatchTotals {
  Index rows = 0;
  Index scored = 0;  ///< The rows at which a usable step ends.
  Index bad = 0;
  Index alarms = 0;
};

/// Scores the rows of a file or pipe ("-" for standard input) as they arrive, in constant memory,
/// with the same alarms as score(). Throws as RowReader and Monitor do, and InputError if the
/// stream ends with no step scored, so that silence always means health.
WatchTotals watch(const Model& model, const std::string& path, const WatchOptions& options = {});

std::string summary(const WatchTotals& totals);

}  // namespace robsid
