#include "model/log_follower.hpp"

#include <algorithm>

namespace robsid {

void RowCursor::fetch(Index row) {
  constexpr Index kRowsAhead = 512;
  fetched_ = log_->in_memory() ? Range{0, log_->rows()}
                               : Range{row, std::min(log_->rows(), row + kRowsAhead)};
  window_ = log_->slice(fetched_);
  table_ = window_.view();
}

Range unbroken_around(const Dataset& log, Index row) {
  Range rows = *std::ranges::upper_bound(log.runs, row, {}, &Range::end);
  const std::vector<Index>& gaps = log.time.gaps;
  const auto gap = std::ranges::upper_bound(gaps, row);
  if (gap != gaps.begin()) rows.begin = std::max(rows.begin, gap[-1]);
  if (gap != gaps.end()) rows.end = std::min(rows.end, *gap);
  return rows;
}

void LogFollower::restart() {
  predictor_->reset();
  unbroken_end_ = unbroken_around(*log_, next_).end;
}

void LogFollower::move_to(Index row, Index lead) {
  const Index first = std::max(unbroken_around(*log_, row).begin, row - lead);
  if (next_ <= first || next_ > row) {
    next_ = first;
    restart();
  }
  while (next_ < row) advance();
}

Index LogFollower::settle(Range rows) {
  move_to(rows.begin, predictor_->memory().value_or(rows.begin));
  while (next_ < rows.end && !predictor_->settled()) advance();
  return next_;
}

}  // namespace robsid
