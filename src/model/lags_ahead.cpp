#include "model/lags_ahead.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/steps.hpp"
#include "kernels/kernels.hpp"
#include "model/prediction_table.hpp"
#include "robsid/predict.hpp"

namespace robsid {
namespace {

/// x[t] = gains (the values at the taps) + offset, for a prediction over several steps.
struct AheadFilter {
  std::vector<Tap> taps;
  Matrix gains;
  Vector offset;
};

/// Substitutes the model for the newest states, `horizon` times over.
AheadFilter ahead_filter(const Model& model, Index horizon, Context& context) {
  const Index states = model.A.rows();
  const Index inputs = std::ssize(model.inputs);
  Structure reach = model.structure;
  reach.input_lags += horizon - 1;
  Matrix on_states = Matrix::Identity(states, model.A.cols());
  Matrix on_inputs = Matrix::Zero(states, inputs * taps_per_input(reach));
  Vector offset = Vector::Zero(states);
  for (Index step = 0; step < horizon; ++step) {
    context.poll();
    const Matrix newest = on_states.leftCols(states);
    const Index older = model.A.cols() - states;
    Matrix next = times(newest, model.A);
    next.leftCols(older) += on_states.rightCols(older);
    on_states = next.cwiseMin(kDiverged).cwiseMax(-kDiverged);
    if (inputs > 0) on_inputs.middleCols(step * inputs, model.B.cols()) += times(newest, model.B);
    if (inputs > 0 && reach.direct) {
      // D takes the inputs of the row after those of B1: the newest have their taps last.
      const Index block = step == 0 ? reach.input_lags : step - 1;
      on_inputs.middleCols(block * inputs, inputs) += times(newest, model.D);
    }
    offset += times(newest, model.offset);
  }
  AheadFilter filter{regressor_taps(reach, states, inputs), {}, offset};
  for (Index tap = 0; tap < model.A.cols(); ++tap) filter.taps[tap].back += horizon - 1;
  filter.gains.resize(states, std::ssize(filter.taps));
  filter.gains.leftCols(on_states.cols()) = on_states;
  filter.gains.rightCols(on_inputs.cols()) = on_inputs;
  return filter;
}

void apply_filter(const AheadFilter& filter, const Signals& log, Range rows,
                  PredictionTable& table) {
  const Index states = filter.gains.rows();
  Matrix values = Matrix::Zero(filter.gains.cols(), kBlock);
  Matrix sums(states, kBlock);
  for (Index first = rows.begin; first < rows.end; first += kBlock) {
    const Index count = std::min(kBlock, rows.end - first);
    for (Index line = 0; line < values.rows(); ++line) {
      const Tap& tap = filter.taps[line];
      double* copy = values.row(line).data();
      std::copy_n(&log.column(tap.column)[first - tap.back], count, copy);
      if (!log.has_missing(tap.column)) continue;
      std::replace_if(copy, copy + count, [](double value) { return std::isinf(value); }, NAN);
    }
    const Index width = (count + kWidthStep - 1) / kWidthStep * kWidthStep;
    kernels().multiply(sums.data(), filter.gains.data(), states, values.data(), values.rows(),
                       width);
    for (Index state = 0; state < states; ++state) {
      double* predicted = table.column(state) + first;
      for (Index row = 0; row < count; ++row) {
        predicted[row] = std::clamp(sums(state, row) + filter.offset[state], -kDiverged, kDiverged);
      }
    }
  }
}

}  // namespace

Signals lags_ahead(const Model& model, const Signals& log, const std::vector<Range>& steps,
                   Index horizon, Context& context) {
  constexpr Index kTaskRows = 64 * kBlock;
  std::vector<Range> tasks;
  for (const Range& stretch : steps) {
    for (Index first = stretch.begin + horizon - 1; first < stretch.end; first += kTaskRows) {
      tasks.push_back({first, std::min(stretch.end, first + kTaskRows)});
    }
  }
  PredictionTable table(log.rows(), model.A.rows());
  const AheadFilter filter = ahead_filter(model, tasks.empty() ? 1 : horizon, context);
  context.parallel_for(std::ssize(tasks),
                       [&](Index task) { apply_filter(filter, log, tasks[task], table); });
  return table.finish(context.threads());
}

}  // namespace robsid
