#pragma once

#include <vector>

#include "robsid/types.hpp"

namespace robsid::robust {

/// Two readings make a step, and rounding adds a twelfth of the squared quantum to each.
inline double quantum_variance(double quantum) { return quantum * quantum / 6; }

struct ColumnSurvey {
  double low = 0;
  double high = 0;
  Index changes = 0;             ///< How often the value differs from the one before.
  std::vector<double> spaced{};  ///< Some hundred readings, evenly spread over the log.
  // The rest is for states only.
  double resolution = 0;  ///< The usual move of a quantised or held reading; 0 if it is neither.
  double small_move = 0;  ///< The lower quartile of all moves; set if the state has a hold.
  double precision = 0;   ///< The relative error left by the digits that the log keeps.

  [[nodiscard]] bool constant() const { return low == high; }
};

}  // namespace robsid::robust
