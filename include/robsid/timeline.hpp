#pragma once

#include <optional>
#include <string>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// How a log keeps time. A model remembers it, so that a later log or stream is read alike.
struct Clock {
  std::string column{};                 ///< The name of the time column; empty if there is none.
  std::string format{};                 ///< How its stamps are written.
  std::optional<double> sample_time{};  ///< The median step.
};

/// When the rows of a dataset were taken.
struct Timeline {
  Clock clock{};
  std::vector<Index> gaps{};  ///< The rows that follow a gap in time, ascending.
};

}  // namespace robsid
