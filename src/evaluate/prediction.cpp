#include "evaluate/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "core/buffer.hpp"
#include "core/linalg.hpp"
#include "core/ordered_product.hpp"
#include "core/regressors.hpp"
#include "core/require.hpp"
#include "core/steps.hpp"
#include "kernels/kernels.hpp"
#include "robsid/limits.hpp"
#include "robsid/predict.hpp"
#include "robsid/thin.hpp"

namespace robsid {
namespace {

/// Predicted states, a column each, that are NaN until they are written.
class PredictionTable {
 public:
  PredictionTable(Index rows, Index states)
      : buffer_(std::make_shared<Buffer>(rows * states)), rows_(rows), states_(states) {
    std::fill_n(buffer_->data(), rows * states, std::numeric_limits<double>::quiet_NaN());
  }

  double* column(Index state) { return buffer_->data() + state * rows_; }
  Signals finish(int threads) { return {{buffer_, column(0)}, rows_, states_, rows_, threads}; }

 private:
  std::shared_ptr<Buffer> buffer_;
  Index rows_;
  Index states_;
};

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
  Matrix on_inputs = Matrix::Zero(states, inputs * reach.input_lags);
  Vector offset = Vector::Zero(states);
  for (Index step = 0; step < horizon; ++step) {
    context.poll();
    const Matrix newest = on_states.leftCols(states);
    const Index older = model.A.cols() - states;
    Matrix next = times(newest, model.A);
    next.leftCols(older) += on_states.rightCols(older);
    on_states = next.cwiseMin(kDiverged).cwiseMax(-kDiverged);
    if (inputs > 0) on_inputs.middleCols(step * inputs, model.B.cols()) += times(newest, model.B);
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

void require_horizon(Index horizon) {
  require(horizon >= 1 && horizon <= kMaxHorizon, "horizon is {}, but must be from 1 to {}",
          horizon, kMaxHorizon);
}

std::vector<Range> remaining_steps(const std::vector<Range>& steps, Index first_row,
                                   const Mask* flagged) {
  std::vector<Range> kept;
  for (const Range& stretch : steps) {
    Index begin = std::max(stretch.begin, first_row);
    for (Index row = begin; flagged != nullptr && row < stretch.end; ++row) {
      if (!(*flagged)[row]) continue;
      if (begin < row) kept.push_back({begin, row});
      begin = row + 1;
    }
    if (begin < stretch.end) kept.push_back({begin, stretch.end});
  }
  return kept;
}

Signals predict_ahead(const Model& model, const Signals& log, const std::vector<Range>& steps,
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

Signals run_free(const Model& model, const Signals& log, const std::vector<Range>& steps,
                 Context& context) {
  const Index states = model.A.rows();
  OrderedProduct respond(coefficients(model));
  PredictionTable table(log.rows(), states);
  StepRegressors past(model);
  for (const Range& stretch : steps) {
    Index start = stretch.begin;  // The first row of the present free run.
    for (Index row = stretch.begin; row < stretch.end; ++row) {
      if (row % 256 == 0) context.poll();
      const Vector& regressors = past.gather([&](Index column, Index back) {
        return column < states && row - back >= start ? table.column(column)[row - back]
                                                      : log.column(column)[row - back];
      });
      if (!std::isfinite(regressors.sum())) {
        start = row + 1;
        continue;
      }
      const auto response = respond(regressors);
      for (Index state = 0; state < states; ++state) {
        table.column(state)[row] = std::clamp(response[state], -kDiverged, kDiverged);
      }
    }
  }
  return table.finish(context.threads());
}

Signals predict(const Model& model, const Dataset& dataset, const PredictOptions& options) {
  if (const Index every = thinning_for(model, dataset); every > 1) {
    const Thinned thinned = thin(dataset, every, options.threads);
    const Signals kept = predict(model, thinned.dataset, options);
    PredictionTable table(dataset.signals.rows(), kept.cols());
    for (Index state = 0; state < kept.cols(); ++state) {
      for (Index row = 0; row < kept.rows(); ++row) {
        table.column(state)[thinned.rows[row]] = kept.column(state)[row];
      }
    }
    return table.finish(options.threads);
  }
  require_matching(model, dataset);
  require_horizon(options.horizon.value_or(1));
  Context context(options.threads, options.progress);
  context.report("predicting", NAN);
  const std::vector<Range> steps = unbroken_rows(dataset, history(model.structure));
  require(!steps.empty(), "the log has no step: the model needs {} rows in a row to start from",
          history(model.structure));
  return options.horizon ? predict_ahead(model, dataset.signals, steps, *options.horizon, context)
                         : run_free(model, dataset.signals, steps, context);
}

}  // namespace robsid
