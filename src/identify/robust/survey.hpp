#pragma once

// What the readings show by themselves, before any model is fitted.

#include <algorithm>
#include <vector>

#include "core/context.hpp"
#include "robsid/dataset.hpp"

namespace robsid::robust {

/// Rows in which a state holds a value more stubbornly than chance allows.
struct Hold {
  Index state = 0;
  /// Frozen: plateaus in the midst of a moving signal. Otherwise the state is pinned at `value`
  /// (its ceiling, its floor, zero or its very first reading), which a healthy plant can do too.
  bool frozen = false;
  double value = 0;
  std::vector<Range> rows{};
};

inline bool is_pinned_at(const std::vector<Hold>& holds, double value) {
  return std::ranges::any_of(holds,
                             [&](const Hold& hold) { return !hold.frozen && hold.value == value; });
}

struct ColumnSurvey {
  double low = 0;
  double high = 0;
  Index changes = 0;  ///< How often the value differs from the one before.
  // The rest is for states only.
  double resolution = 0;  ///< The usual move of a quantised or held reading; 0 if it is neither.
  double small_move = 0;  ///< The lower quartile of all moves; set if the state has a hold.
  double precision = 0;   ///< The relative error left by the digits that the log keeps.
  std::vector<Hold> holds{};

  [[nodiscard]] bool constant() const { return low == high; }
};

/// An entry per column. Each column is read in order, twice unless it has plateaus.
std::vector<ColumnSurvey> survey(const Dataset& dataset, Context& context);

}  // namespace robsid::robust
