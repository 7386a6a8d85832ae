#pragma once

// What the readings show by themselves, before any model is fitted.

#include <vector>

#include "identify/robust/column_survey.hpp"
#include "identify/robust/row_rule.hpp"

namespace robsid::robust {

/// Rows in which a state holds a value more stubbornly than chance allows.
struct Hold {
  Index state = 0;
  /// Frozen: plateaus in the midst of a moving signal. Otherwise the state is pinned at `value`
  /// (its ceiling, its floor, zero or its very first reading), which a healthy plant can do too.
  bool frozen = false;
  double value = 0;
  RowRule rows{};
  Index count = 0;  ///< Of those rows.

  static Hold pinned(Index state, double value, Index count) {
    return {state, false, value, {.column = state, .value = value}, count};
  }
};

struct Survey {
  std::vector<ColumnSurvey> columns;
  std::vector<Hold> holds{};
};

std::vector<ConstantColumn> constant_columns(const Survey& survey);

/// It takes one pass, and up to six more where readings repeat. From then on the segments bring
/// readings whose squares would overflow down to a size that is still far beyond any healthy one.
Survey survey(SegmentedLog& log);
/// Lets the segments show such readings as they are again.
void lift_limits(SegmentedLog& log);

}  // namespace robsid::robust
