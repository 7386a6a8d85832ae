#include "identify/choice/lasting_faults.hpp"

#include <algorithm>

#include "identify/subspace/arx.hpp"
#include "identify/subspace/dead_time.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::Records;

/// The stretches of flagged steps in a run, joined across short breaks.
std::vector<Range> long_stretches(const Vector& scores, Range run) {
  std::vector<Range> found;
  for (Index row = run.begin; row < run.end; ++row) {
    if (!(scores[row] > 1)) continue;
    if (found.empty() || row > found.back().end + 2) found.push_back({row, row});
    found.back().end = row + 1;
  }
  std::erase_if(found, [](const Range& rows) { return rows.size() < tuning::kLastingRows; });
  return found;
}

/// Whether nearly all of some input's moves are in or shortly before `rows`. The rest of the log
/// then cannot say that the plant would have answered otherwise.
bool follows_only_moves(const Records& records, Range rows) {
  const Index count = records.rows() - 1;
  const Matrix moves =
      (records.inputs.rightCols(count) - records.inputs.leftCols(count)).cwiseAbs2();
  const Index first = std::max<Index>(rows.begin - 1 - subspace::longest_delay(records), 0);
  const Vector near = moves.middleCols(first, rows.end - 1 - first).rowwise().sum();
  return (near.array() > tuning::kOnlyMoves * moves.rowwise().sum().array()).any();
}

/// What a regression on the inputs' past misses, if it is fitted outside the stretches.
Matrix unexplained(const Records& records, const Vector& outside) {
  const Index inputs = records.inputs.rows();
  const Index rows = records.rows();
  const Index lines = std::min(tuning::kMostBasisLines / 2, rows / 20);
  const subspace::Arx arx(
      records,
      {{},
       subspace::basis_poles(std::clamp<Index>(lines / std::max<Index>(inputs, 1), 1, 16), rows),
       std::vector<Index>(inputs)},
      outside);
  return arx.residuals(arx.present_outputs(), arx.predictor(true).coef).cwiseProduct(records.seen);
}

}  // namespace

double hide_lasting_faults(Records& records, const Vector& scores) {
  std::vector<Range> stretches;
  Vector outside = Vector::Ones(records.rows());
  for (const Range& run : records.runs) {
    for (const Range& rows : long_stretches(scores, run)) {
      stretches.push_back(rows);
      outside.segment(rows.begin, rows.size()).setZero();
    }
  }
  if (stretches.empty() || outside.mean() < 0.5) return 0;
  const Matrix squares = unexplained(records, outside).cwiseAbs2();
  const Eigen::ArrayXd usual = squares.lazyProduct(outside) / outside.sum() + records.floor;
  // A fit outside knows nothing of an input that moves only inside, so a fit of all must fail too.
  const Eigen::ArrayXd overall =
      unexplained(records, Vector::Ones(records.rows())).cwiseAbs2().rowwise().mean();
  const Mask suffers = overall > tuning::kLastingLoss * usual;
  Index hidden = 0;
  for (const Range& rows : stretches) {
    const Eigen::ArrayXd own = squares.middleCols(rows.begin, rows.size()).rowwise().mean();
    if (!(suffers && own > tuning::kLastingGrowth * usual).any()) continue;
    if (follows_only_moves(records, rows)) continue;
    records.seen.middleCols(rows.begin, rows.size()).setZero();
    hidden += rows.size();
    const auto run = std::ranges::upper_bound(records.runs, rows.begin, {}, &Range::end);
    if (rows.end < run->end)
      records.runs.insert(run + 1, {rows.end, std::exchange(run->end, rows.end)});
  }
  return static_cast<double>(hidden) / static_cast<double>(records.rows());
}

}  // namespace robsid::choice
