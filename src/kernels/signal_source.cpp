#include "kernels/signal_source.hpp"

#include <algorithm>
#include <utility>

namespace robsid {

SignalSource::SignalSource(const Dataset& dataset, const Structure& structure,
                           std::vector<Range> rows, Index first_row)
    : signals_(dataset.signals),
      rows_(std::move(rows)),
      has_intercept_(structure.offset),
      first_row_(first_row) {
  const Index states = std::ssize(dataset.states);
  origin_ = history(structure);
  lay_out(regressor_taps(structure, states, std::ssize(dataset.inputs)), {0, states});
}

SignalSource::SignalSource(Signals signals, Index regressors)
    : signals_(std::move(signals)), rows_{{0, signals_.rows()}}, has_intercept_(false) {
  std::vector<Tap> taps(regressors);
  for (Index column = 0; column < regressors; ++column) taps[column].column = column;
  lay_out(taps, {regressors, signals_.cols()});
}

void SignalSource::lay_out(const std::vector<Tap>& regressors, Range targets) {
  shape_ = {0, std::ssize(regressors) + (has_intercept_ ? 1 : 0), targets.size()};
  first_step_.reserve(rows_.size());
  for (const Range& stretch : rows_) {
    first_step_.push_back(shape_.steps);
    shape_.steps += stretch.size();
  }
  magnitudes_.setOnes(shape_.regressors + shape_.targets);
  columns_.resize(magnitudes_.size());
  const auto place = [&](Index column, Tap tap) {
    if (!rows_.empty()) columns_[column] = signals_.column(tap.column).data() + origin_ - tap.back;
    magnitudes_[column] = signals_.magnitude(tap.column);
  };
  for (Index j = 0; j < std::ssize(regressors); ++j) place(j, regressors[j]);
  for (Index j = 0; j < targets.size(); ++j) place(shape_.regressors + j, {targets.begin + j, 0});
}

void SignalSource::pack(Range steps, Range columns, const double* centre, const double* scale,
                        double* out) const {
  const Index row_column = std::ssize(columns_);
  const Index intercept = has_intercept_ ? shape_.regressors - 1 : -1;
  const auto line = [&](Index column) { return out + (column - columns.begin) * kBlock; };
  const auto pack_signals = [&](Range part, Index row, Index count, Index at) {
    part = {std::max(part.begin, columns.begin), std::min(part.end, columns.end)};
    if (part.size() <= 0) return;
    const Index skipped = part.begin - columns.begin;
    kernels().pack(line(part.begin) + at, &columns_[part.begin], part.size(), row - origin_, count,
                   centre + skipped, scale + skipped);
  };

  Index stretch = std::ranges::upper_bound(first_step_, steps.begin) - first_step_.begin() - 1;
  for (Index at = 0; at < steps.size(); ++stretch) {
    const Index row = rows_[stretch].begin + steps.begin + at - first_step_[stretch];
    const Index count = std::min(steps.size() - at, rows_[stretch].end - row);
    pack_signals({0, intercept}, row, count, at);
    pack_signals({intercept + 1, row_column}, row, count, at);
    if (columns.end > row_column) {
      const auto first = static_cast<double>(first_row_ + row);
      double* rows = line(row_column) + at;
#pragma omp simd
      for (int t = 0; t < static_cast<int>(count); ++t) rows[t] = first + t;
    }
    at += count;
  }
  if (columns.begin <= intercept && intercept < columns.end) {
    const Index j = intercept - columns.begin;
    Eigen::Map<Vector>(line(intercept), steps.size()).setConstant((1 - centre[j]) * scale[j]);
  }
}

}  // namespace robsid
