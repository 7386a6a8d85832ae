#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/signals.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// The steps between two stamps that make no gap: those strictly between the two bounds.
struct StepWindow {
  double shortest = 0;
  double longest = 0;

  [[nodiscard]] bool holds(double step) const { return step > shortest && step < longest; }
};

/// How a log keeps time. A model remembers it, so that a later log or stream is read alike.
struct Clock {
  std::string column{};  ///< The name of the time column; empty if there is none.
  /// How its stamps are written: "number", "epoch-s", "epoch-ms", "epoch-us", "epoch-ns", or a
  /// pattern such as "%d/%m/%Y %H:%M:%S".
  std::string format{};
  /// The median step, or the step that the user gave. It is in seconds, unless the stamps are
  /// plain numbers: then it has their unit.
  std::optional<double> sample_time{};
  /// Set only where gaps do not follow from the sample time: the stamps are coarser than the
  /// sampling, or the user gave a sample time in another unit than theirs.
  std::optional<StepWindow> window{};
  Index every = 1;  ///< How many rows of the full log make one here; see thin().
};

/// From this row on, the stamps are written this many minutes ahead of UTC.
struct ZoneChange {
  Index row = 0;
  int minutes = 0;
};

/// The log's own time of each row, in eight bytes a row.
struct Stamps {
  /// One column, or none if the log has no time. Plain numbers are kept as they are, and other
  /// stamps as seconds after `origin`. A row without a stamp holds NaN.
  Signals values{};
  std::int64_t origin = 0;  ///< In seconds since 1970, UTC.
  int decimals = 0;         ///< How many digits the log writes after the point.
  std::vector<ZoneChange> zones{};
};

/// When the rows of a dataset were taken.
struct Timeline {
  Clock clock{};
  std::vector<Index> gaps{};  ///< The rows that follow a gap in time, ascending.
  Stamps stamps{};
};

/// The clock, gaps and stamps of the given rows, in memory.
Timeline slice(const Timeline& time, Range rows);

/// The steps that make no gap under `clock`, if it has a sample time.
std::optional<StepWindow> step_window(const Clock& clock);

/// The sample time for people, such as "10 ms", "1 h" or, for plain numbers, "0.5". Empty if it is
/// unknown.
std::string sample_time_text(const Clock& clock);

/// The stamp of a row in the log's own format. Empty if the log or the row has none.
std::string stamp_text(const Timeline& time, Index row);

/// The first of `rows` whose stamp is within half a step of `stamp`, which is written as in the log
/// or in ISO 8601. Throws InputError if there is none.
Index find_stamp(const Timeline& time, Range rows, std::string_view stamp);

}  // namespace robsid
