#include "identify/choice/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/steps.hpp"
#include "identify/tuning.hpp"
#include "segments/row_scores.hpp"

namespace robsid::choice {
namespace {

/// The mean absolute deviation of each input, from every few rows; one list per segment.
std::vector<Vector> measure_activity(const Segment& segment) {
  constexpr Index kStride = 7;
  const Dataset& window = segment.window();
  const Index outputs = std::ssize(window.states);
  Vector spreads(std::ssize(window.inputs));
  for (Index input = 0; input < spreads.size(); ++input) {
    const Eigen::Map<const Eigen::ArrayXd, 0, Eigen::InnerStride<kStride>> values(
        &window.signals.column(outputs + input)[segment.own().begin],
        segment.own().size() / kStride);
    const double count = std::max<double>(values.isFinite().count(), 1);
    const double mean = values.isFinite().select(values / count, 0).sum();
    spreads[input] = values.isFinite().select(values - mean, 0).abs().sum() / count;
  }
  return {spreads};
}

std::vector<Index> liveliest_segments(SegmentedLog& log, Index wanted) {
  const Index count = log.segmentation().count();
  std::vector<Index> chosen(std::min(wanted, count));
  std::iota(chosen.begin(), chosen.end(), 0);
  if (wanted >= count) return chosen;
  const std::vector<Vector> spreads = log.ask<measure_activity>();
  Vector largest = spreads[0];
  for (const Vector& own : spreads) largest = largest.cwiseMax(own);
  // Each input counts alike, and a segment in which all move beats one in which some move a lot.
  const auto activity = [&](const Vector& own) {
    return (own.array() / (largest.array() + 1e-300) + 0.01).log().sum();
  };
  for (Index part = 0; part < wanted; ++part) {
    chosen[part] =
        std::ranges::max_element(spreads.begin() + count * part / wanted,
                                 spreads.begin() + count * (part + 1) / wanted, {}, activity) -
        spreads.begin();
  }
  return chosen;
}

struct Piece {
  Matrix columns;
  std::vector<Index> breaks;  ///< The rows at which a run starts or a gap ends.
};
ROBSID_WIRE(Piece, columns, breaks)

std::vector<Piece> copy_rows(const Segment& segment, const std::vector<Index>& chosen) {
  if (!std::ranges::binary_search(chosen, segment.index())) return {};
  const Dataset& window = segment.window();
  const Range own = segment.own();
  Piece piece{Matrix(window.signals.cols(), own.size()), {}};
  for (Index col = 0; col < window.signals.cols(); ++col) {
    std::copy_n(&window.signals.column(col)[own.begin], own.size(), &piece.columns(col, 0));
  }
  if (!std::ranges::binary_search(chosen, segment.index() - 1)) piece.breaks.push_back(0);
  for (const Range& rows : unbroken_rows(window, 0)) {
    const bool inside = rows.begin >= own.begin && rows.begin < own.end;
    const Index at = rows.begin - own.begin;
    if (inside && (piece.breaks.empty() || piece.breaks.back() < at)) piece.breaks.push_back(at);
  }
  return {std::move(piece)};
}

std::vector<double> copy_scores(const Segment& segment, const std::vector<Index>& chosen) {
  if (!std::ranges::binary_search(chosen, segment.index())) return {};
  std::vector<double> scores(segment.own().size());
  write_scores(segment, scores.data());
  return scores;
}

Index count_own_read_rows(const Segment& segment) {
  const Dataset& window = segment.window();
  Eigen::ArrayX<bool> read = Eigen::ArrayX<bool>::Zero(segment.own().size());
  for (Index output = 0; output < std::ssize(window.states) && !read.all(); ++output) {
    read = read || Eigen::Map<const Eigen::ArrayXd>(
                       &window.signals.column(output)[segment.own().begin], read.size())
                       .isFinite();
  }
  return read.count();
}

}  // namespace

Sample::Sample(SegmentedLog& log) : log_(log) {
  const Dataset& head = log.head();
  const Index columns = head.signals.cols();
  const Index length = log.segmentation().rows_of({0, 1}).size();
  segments_ = liveliest_segments(
      log, std::max<Index>(1, tuning::kSampleValues / std::max<Index>(columns * length, 1)));
  const std::vector<Piece> pieces = log.ask<copy_rows>(segments_);
  rows_ = {.states = head.states, .inputs = head.inputs};
  Index rows = 0;
  for (const Piece& piece : pieces) {
    for (const Index at : piece.breaks) {
      if (!rows_.runs.empty()) rows_.runs.back().end = rows + at;
      rows_.runs.push_back({rows + at, 0});
    }
    rows += piece.columns.cols();
  }
  rows_.runs.back().end = rows;
  const auto table = std::make_shared<Matrix>(columns, rows);
  for (Index at = 0; const Piece& piece : pieces) {
    table->middleCols(at, piece.columns.cols()) = piece.columns;
    at += piece.columns.cols();
  }
  rows_.signals = Signals({table, table->data()}, rows, columns, rows, 1);
}

Vector Sample::scores() const {
  const std::vector<double> all = log_.ask<copy_scores>(segments_);
  return Eigen::Map<const Vector>(all.data(), std::ssize(all));
}

Index count_read_rows(SegmentedLog& log) { return log.ask<count_own_read_rows>(); }

}  // namespace robsid::choice
