#include "segments/row_scores.hpp"

#include <cmath>

#include "core/disk_table.hpp"

namespace robsid {
namespace {

Index first_own_row(const Segment& segment) { return segment.origin() + segment.own().begin; }

std::vector<StuckReadings> joined_stuck_rows(LocalSegments& log) {
  std::vector<StuckReadings> all;
  for (Index index = 0; index < log.segmentation().count(); ++index) {
    const Segment segment(log, index, log.context());
    const std::vector<StuckReadings>& own = segment.state().stuck;
    all.resize(own.size());
    for (std::size_t hold = 0; hold < own.size(); ++hold) {
      all[hold].state = own[hold].state;
      all[hold].rows.insert(all[hold].rows.end(), own[hold].rows.begin(), own[hold].rows.end());
    }
  }
  return all;
}

/// Writes the columns of Findings::on_disk that follow the scores.
void write_stuck_states(const Segment& segment, Index columns, DiskTable& table) {
  const Index first = first_own_row(segment);
  Matrix bits = Matrix::Zero(columns, segment.own().size());
  for (const auto& [state, stretches] : segment.state().stuck) {
    const auto bit = std::uint64_t{1} << state % kStuckStatesPerColumn;
    for (const Range& rows : stretches) {
      for (double& value :
           bits.row(state / kStuckStatesPerColumn).segment(rows.begin - first, rows.size())) {
        value = static_cast<double>(static_cast<std::uint64_t>(value) | bit);
      }
    }
  }
  for (Index col = 0; col < columns; ++col) {
    table.write(1 + col, first, std::span(&bits(col, 0), bits.cols()));
  }
}

}  // namespace

void write_scores(const Segment& segment, double* by_row) {
  const SegmentState& state = segment.state();
  std::fill_n(by_row, segment.own().size(), NAN);
  auto next = state.scores.begin();
  for (const Range& rows : state.own.rows) {
    std::copy_n(next, rows.size(), by_row + rows.begin - segment.own().begin);
    next += rows.size();
  }
}

Vector row_scores(LocalSegments& log) {
  const Range rows = log.own_rows();
  Vector scores(rows.size());
  prefer_huge_pages(scores.data(), scores.size());
  log.for_each([&](const Segment& segment) {
    write_scores(segment, &scores[first_own_row(segment) - rows.begin]);
  });
  return scores;
}

void keep_scores(LocalSegments& log, Findings& findings) {
  const Signals& signals = log.head().signals;
  if (signals.in_memory()) {
    findings.scores = row_scores(log);
    findings.flagged = findings.scores.array() > 1;
    findings.stuck = joined_stuck_rows(log);
    return;
  }
  const bool any_stuck = !Segment(log, 0, log.context()).state().stuck.empty();
  const Index more =
      any_stuck ? 1 + (std::ssize(log.head().states) - 1) / kStuckStatesPerColumn : 0;
  const auto table = std::make_shared<DiskTable>(1 + more, signals.memory_limit());
  log.for_each([&](const Segment& segment) {
    std::vector<double> scores(segment.own().size());
    write_scores(segment, scores.data());
    table->write(0, first_own_row(segment), scores);
    write_stuck_states(segment, more, *table);
  });
  findings.on_disk = Signals(table, signals.rows(), {0, 1 + more}, log.context().threads());
}

}  // namespace robsid
