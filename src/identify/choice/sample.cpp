#include "identify/choice/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/steps.hpp"
#include "segments/row_scores.hpp"

namespace robsid::choice {
namespace {

/// A sample is made of halves of segments, which are numbered through the log.
Range half_of(const Segment& segment, Index half) {
  const Range own = segment.own();
  const Index middle = own.begin + own.size() / 2;
  return half % 2 == 0 ? Range{own.begin, middle} : Range{middle, own.end};
}

std::span<const Index> halves_in(const Segment& segment, const std::vector<Index>& chosen) {
  return std::ranges::equal_range(chosen, segment.index(), {}, [](Index half) { return half / 2; });
}

/// For each half, a row per input: its mean and its mean absolute deviation, from every few rows.
std::vector<Matrix> measure_inputs(const Segment& segment) {
  constexpr Index kStride = 7;
  const Dataset& window = segment.window();
  const Index outputs = std::ssize(window.states);
  std::vector<Matrix> moments(2, Matrix(std::ssize(window.inputs), 2));
  for (Index half = 0; half < 2; ++half) {
    const Range rows = half_of(segment, half);
    for (Index input = 0; input < moments[half].rows(); ++input) {
      const Eigen::Map<const Eigen::ArrayXd, 0, Eigen::InnerStride<kStride>> values(
          &window.signals.column(outputs + input)[rows.begin], rows.size() / kStride);
      const double count = std::max<double>(values.isFinite().count(), 1);
      const double mean = values.isFinite().select(values / count, 0).sum();
      moments[half].row(input) << mean,
          values.isFinite().select(values - mean, 0).abs().sum() / count;
    }
  }
  return moments;
}

/// How much each input moves in each half. A step on the border counts for both sides.
std::vector<Vector> input_spreads(SegmentedLog& log) {
  const std::vector<Matrix> moments = log.ask<measure_inputs>();
  std::vector<Vector> spreads;
  for (std::size_t half = 0; half < moments.size(); ++half) {
    spreads.emplace_back(moments[half].col(1));
    if (half == 0) continue;
    const Matrix& before = moments[half - 1];
    const Vector step =
        ((moments[half].col(0) - before.col(0)).cwiseAbs() / 2 - before.col(1) - spreads[half])
            .cwiseMax(0);
    spreads[half - 1] += step;
    spreads[half] += step;
  }
  return spreads;
}

std::vector<Index> liveliest_halves(SegmentedLog& log, Index wanted) {
  const Index count = 2 * log.segmentation().count();
  std::vector<Index> chosen(count == 2 ? 2 : std::min(wanted, count));
  std::iota(chosen.begin(), chosen.end(), 0);
  if (std::ssize(chosen) == count) return chosen;
  const std::vector<Vector> spreads = input_spreads(log);
  Vector largest = spreads[0];
  for (const Vector& own : spreads) largest = largest.cwiseMax(own);
  // Each input counts alike, and a half in which all move beats one in which some move a lot.
  std::vector<double> activity;
  for (const Vector& own : spreads) {
    activity.push_back((own.array() / (largest.array() + 1e-300) + 0.01).log().sum());
  }
  // Long stretches show slow modes, so the halves come in a few unbroken groups.
  const Index groups = 1 + wanted / 6;
  for (Index group = 0; group < groups; ++group) {
    const Range own{wanted * group / groups, wanted * (group + 1) / groups};
    const Range within{count * own.begin / wanted, count * own.end / wanted};
    const auto total = [&](Index first) {
      return std::reduce(activity.begin() + first, activity.begin() + first + own.size());
    };
    const Index best =
        std::ranges::max(std::views::iota(within.begin, within.end - own.size() + 1), {}, total);
    std::iota(chosen.begin() + own.begin, chosen.begin() + own.end, best);
  }
  return chosen;
}

struct Piece {
  Matrix columns;
  std::vector<Index> breaks;  ///< The rows at which a run starts or a gap ends.
};
ROBSID_WIRE(Piece, columns, breaks)

std::vector<Piece> copy_rows(const Segment& segment, const std::vector<Index>& chosen) {
  std::vector<Piece> pieces;
  for (const Index half : halves_in(segment, chosen)) {
    const Dataset& window = segment.window();
    const Range own = half_of(segment, half);
    Piece& piece = pieces.emplace_back(Piece{Matrix(window.signals.cols(), own.size()), {}});
    for (Index col = 0; col < window.signals.cols(); ++col) {
      std::ranges::copy(window.signals.column(col).subspan(own.begin, own.size()),
                        piece.columns.row(col).begin());
    }
    if (!std::ranges::binary_search(chosen, half - 1)) piece.breaks.push_back(0);
    for (const Range& rows : unbroken_rows(window, 0)) {
      const bool inside = rows.begin >= own.begin && rows.begin < own.end;
      const Index at = rows.begin - own.begin;
      if (inside && (piece.breaks.empty() || piece.breaks.back() < at)) piece.breaks.push_back(at);
    }
  }
  return pieces;
}

std::vector<double> copy_scores(const Segment& segment, const std::vector<Index>& chosen) {
  const std::span<const Index> halves = halves_in(segment, chosen);
  if (halves.empty()) return {};
  std::vector<double> scores(segment.own().size());
  write_scores(segment, scores.data());
  const Index origin = segment.own().begin;
  return {scores.begin() + half_of(segment, halves.front()).begin - origin,
          scores.begin() + half_of(segment, halves.back()).end - origin};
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

Sample::Sample(SegmentedLog& log, Index values) : log_(log) {
  const Dataset& head = log.head();
  const Index columns = head.signals.cols();
  const Index length = log.segmentation().rows_of({0, 1}).size() / 2;
  halves_ = liveliest_halves(log, std::max<Index>(1, values / (columns * length + 1)));
  const std::vector<Piece> pieces = log.ask<copy_rows>(halves_);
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
  const std::vector<double> all = log_.ask<copy_scores>(halves_);
  return Eigen::Map<const Vector>(all.data(), std::ssize(all));
}

Index count_read_rows(SegmentedLog& log) { return log.ask<count_own_read_rows>(); }

}  // namespace robsid::choice
