#include "core/steps.hpp"

#include <algorithm>
#include <cmath>

namespace robsid {
namespace {

/// Marks the rows whose step would use a missing value. Empty if there is none.
std::vector<char> spoiled_rows(const Dataset& dataset, const Structure& structure) {
  const Signals& signals = dataset.signals;
  const Index states = std::ssize(dataset.states);
  std::vector<char> spoiled;
  for (Index col = 0; col < signals.cols(); ++col) {
    if (!signals.has_missing(col)) continue;
    const Index nearest =
        col < states ? 0 : structure.delay[col - states] + (structure.direct ? 0 : 1);
    const Index reach = col < states ? 1 + structure.lags : taps_per_input(structure);
    const std::span<const double> values = signals.column(col);
    for (Index row = 0; row + nearest < signals.rows(); ++row) {
      if (std::isfinite(values[row])) continue;
      spoiled.resize(signals.rows());
      std::fill_n(&spoiled[row + nearest], std::min(reach, signals.rows() - row - nearest), 1);
    }
  }
  return spoiled;
}

std::vector<Range> without_spoiled(const std::vector<Range>& stretches,
                                   const std::vector<char>& spoiled) {
  std::vector<Range> kept;
  for (const Range& stretch : stretches) {
    const auto last = spoiled.begin() + stretch.end;
    for (auto end = spoiled.begin() + stretch.begin; end != last;) {
      const auto begin = std::find(end, last, 0);
      end = std::find(begin, last, 1);
      if (begin != end) kept.push_back({begin - spoiled.begin(), end - spoiled.begin()});
    }
  }
  return kept;
}

Index total_size(const std::vector<Range>& stretches) {
  Index total = 0;
  for (const Range& stretch : stretches) total += stretch.size();
  return total;
}

}  // namespace

std::vector<Range> unbroken_rows(const Dataset& dataset, Index history) {
  std::vector<Range> stretches;
  const auto add = [&](Index begin, Index end) {
    if (begin + history < end) stretches.push_back({begin + history, end});
  };
  auto gap = dataset.time.gaps.begin();
  for (const Range& run : dataset.runs) {
    Index begin = run.begin;
    for (; gap != dataset.time.gaps.end() && *gap < run.end; ++gap) {
      add(begin, *gap);
      begin = *gap;
    }
    add(begin, run.end);
  }
  return stretches;
}

std::vector<Tap> regressor_taps(const Structure& structure, Index states, Index inputs) {
  std::vector<Tap> taps;
  taps.reserve(states * structure.lags + inputs * taps_per_input(structure));
  for (Index back = 1; back <= structure.lags; ++back) {
    for (Index state = 0; state < states; ++state) taps.push_back({state, back});
  }
  for (Index back = 1; back <= structure.input_lags; ++back) {
    for (Index input = 0; input < inputs; ++input) {
      taps.push_back({states + input, back + structure.delay[input]});
    }
  }
  for (Index input = 0; structure.direct && input < inputs; ++input) {
    taps.push_back({states + input, structure.delay[input]});
  }
  return taps;
}

Index history(const Structure& structure) {
  Index rows = structure.lags;
  for (const Index delay : structure.delay) rows = std::max(rows, delay + structure.input_lags);
  return rows;
}

UsableSteps usable_steps(const Dataset& dataset, const Structure& structure) {
  return usable_steps(dataset, structure, {0, dataset.signals.rows()});
}

UsableSteps usable_steps(const Dataset& dataset, const Structure& structure, Range within) {
  UsableSteps steps{.rows = unbroken_rows(dataset, history(structure))};
  for (Range& rows : steps.rows) {
    rows = {std::max(rows.begin, within.begin), std::min(rows.end, within.end)};
  }
  std::erase_if(steps.rows, [](const Range& rows) { return rows.size() <= 0; });
  const Index possible = total_size(steps.rows);
  if (const std::vector<char> spoiled = spoiled_rows(dataset, structure); !spoiled.empty()) {
    steps.rows = without_spoiled(steps.rows, spoiled);
  }
  steps.count = total_size(steps.rows);
  steps.missing = possible - steps.count;
  return steps;
}

Matrix coefficients(const Model& model) {
  const Index lagged = model.A.cols() + model.B.cols();
  const Index direct = model.structure.direct ? model.D.cols() : 0;
  Matrix coef(model.A.rows(), lagged + direct + (model.structure.offset ? 1 : 0));
  coef.leftCols(model.A.cols()) = model.A;
  if (model.B.size() > 0) coef.middleCols(model.A.cols(), model.B.cols()) = model.B;
  if (direct > 0) coef.middleCols(lagged, direct) = model.D;
  if (model.structure.offset) coef.rightCols(1) = model.offset;
  return coef;
}

Model make_model(const Dataset& dataset, const Structure& structure, const Matrix& coef) {
  const Index inputs = std::ssize(dataset.inputs);
  const Index of_states = coef.rows() * structure.lags;
  const Index of_inputs = inputs * structure.input_lags;
  return {
      .A = coef.leftCols(of_states),
      .B = coef.middleCols(of_states, of_inputs),
      .offset = structure.offset ? Vector(coef.rightCols(1)) : Vector::Zero(coef.rows()),
      .states = dataset.states,
      .inputs = dataset.inputs,
      .structure = structure,
      .clock = dataset.time.clock,
      .D = structure.direct ? Matrix(coef.middleCols(of_states + of_inputs, inputs)) : Matrix()};
}

void set_coefficients(Model& model, const Matrix& coef) {
  model.A = coef.leftCols(model.A.cols());
  model.B = coef.middleCols(model.A.cols(), model.B.cols());
  if (model.structure.direct)
    model.D = coef.middleCols(model.A.cols() + model.B.cols(), model.D.cols());
  if (model.structure.offset) model.offset = coef.rightCols(1);
}

}  // namespace robsid
