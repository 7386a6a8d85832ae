#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/signals.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// Rows in which a state's reading was frozen, clipped or a placeholder such as -999.
struct StuckReadings {
  Index state = 0;
  std::vector<Range> rows{};
};

inline constexpr Index kStuckStatesPerColumn = 50;

/// What a fit says about its own log. Row t stands for the step that ends at row t.
struct Findings {
  Vector scores{};  ///< A multiple of the limit for healthy steps; NaN where no usable step ends.
  Mask flagged{};   ///< The scores above 1.
  std::vector<StuckReadings> stuck{};
  /// Approximate standard errors of [A B D offset], for lags and the default method. They are NaN
  /// for a state whose residuals are far from white, and for a coefficient that the log cannot
  /// show.
  Matrix standard_errors{};
  Index flagged_steps = 0;
  /// For a log on disk, in place of `scores`, `flagged` and `stuck`. Its first column has the
  /// scores. If any readings are stuck, the others hold whole numbers with a bit for each state.
  Signals on_disk{};
};

enum class EventKind : std::uint8_t {
  kDisturbance,  ///< The state itself was pushed: the plant went on from there.
  kReading,      ///< The reading was off, and the plant was not.
  kUnknown,      ///< The log cannot tell which.
};

/// "disturbance", "reading" or "unknown".
std::string_view to_string(EventKind kind);

/// A stretch of flagged steps.
struct Event {
  Index start = 0;                      ///< The first row.
  Index end = 0;                        ///< The last row.
  double peak = 0;                      ///< The largest score.
  std::vector<std::string> channels{};  ///< Up to five states, the most involved first.
  EventKind kind = EventKind::kUnknown;
};

}  // namespace robsid
