#include "evaluate/prediction.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "model/log_follower.hpp"
#include "model/prediction_table.hpp"
#include "robsid/limits.hpp"
#include "robsid/predict.hpp"
#include "robsid/thin.hpp"

namespace robsid {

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

Signals predict_ahead(const Model& model, const Dataset& log, const std::vector<Range>& steps,
                      Index horizon, Context& context) {
  return make_predictor(model)->predict_ahead(log, steps, horizon, context);
}

Signals run_free(const Model& model, const Dataset& log, const std::vector<Range>& steps,
                 Context& context) {
  std::ignore = log.signals.view();  // It refuses a log on disk, whose prediction would not fit.
  const std::unique_ptr<Predictor> predictor = make_predictor(model);
  LogFollower follower(*predictor, log);
  RowCursor rows(log.signals);
  PredictionTable table(log.signals.rows(), std::ssize(model.states));
  for (const Range& stretch : steps) {
    const Index first = unbroken_around(log, stretch.begin).begin;
    const bool opens = stretch.begin <= first + history(model.structure);
    Index row = opens ? first : follower.settle(stretch);
    const std::unique_ptr<FreeRun> run =
        opens ? predictor->run_from_readings(log.signals, {first, stretch.end})
              : predictor->run_on();
    for (; row < stretch.end; ++row) {
      if (row % 256 == 0) context.poll();
      const Vector& outputs = run->next(rows[row]);
      if (row >= stretch.begin) table.write(row, outputs);
    }
  }
  return table.finish(context.threads());
}

Matrix respond(const Model& model, MatrixView inputs, const RespondOptions& options) {
  require_valid(model);
  const Index n = std::ssize(model.states);
  const Index m = std::ssize(model.inputs);
  require(inputs.cols == m, "the inputs have {} columns, but the model has {} inputs", inputs.cols,
          m);
  require(inputs.rows > 0, "the inputs have no rows");
  require(options.inputs_before.size() == 0 || options.inputs_before.size() == m,
          "inputs_before has {} entries, but the model has {} inputs", options.inputs_before.size(),
          m);
  require(options.state.allFinite() && options.inputs_before.allFinite(),
          "the state and inputs_before must be finite");
  Vector row = Vector::Constant(n + m, NAN);
  const auto read = [&](Index at) {
    for (Index input = 0; input < m; ++input) {
      row[n + input] = inputs(at, input);
      require(std::isfinite(row[n + input]), "\"{}\" is missing in row {}", model.inputs[input],
              at + 1);
    }
    return Row(row.data(), row.size());
  };
  read(0);
  const std::unique_ptr<Predictor> predictor = make_predictor(model);
  const std::unique_ptr<FreeRun> run = predictor->run_from_state(
      options.state, options.inputs_before.size() > 0 ? options.inputs_before : row.tail(m));
  Context context(1, options.progress);
  Matrix outputs(inputs.rows, n);
  for (Index at = 0; at < inputs.rows; ++at) {
    if (at % 256 == 0) context.poll();
    outputs.row(at) = run->next(read(at));
  }
  return outputs;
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
  return options.horizon ? predict_ahead(model, dataset, steps, *options.horizon, context)
                         : run_free(model, dataset, steps, context);
}

}  // namespace robsid
