#include "identify/segments/row_scores.hpp"

#include <cmath>

#include "core/disk_table.hpp"

namespace robsid {
namespace {

Index first_own_row(const Segment& segment) { return segment.origin() + segment.own().begin; }

void write_scores(const Segment& segment, double* by_row) {
  const SegmentState& state = segment.state();
  std::fill_n(by_row, segment.own().size(), NAN);
  auto next = state.scores.begin();
  for (const Range& rows : state.own.rows) {
    std::copy_n(next, rows.size(), by_row + rows.begin - segment.own().begin);
    next += rows.size();
  }
}

}  // namespace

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
    return;
  }
  const auto table = std::make_shared<DiskTable>(1, signals.memory_limit());
  log.for_each([&](const Segment& segment) {
    std::vector<double> scores(segment.own().size());
    write_scores(segment, scores.data());
    table->write(0, first_own_row(segment), scores);
  });
  findings.scores_on_disk = Signals(table, signals.rows(), {0, 1}, log.context().threads());
}

}  // namespace robsid
