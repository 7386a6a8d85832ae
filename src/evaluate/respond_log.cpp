#include "core/require.hpp"
#include "core/steps.hpp"
#include "robsid/predict.hpp"
#include "robsid/thin.hpp"

namespace robsid {

Dataset respond(const Model& model, const Dataset& log, const RespondOptions& options) {
  if (const Index every = thinning_for(model, log); every > 1) {
    return respond(model, thin(log, every).dataset, options);
  }
  Dataset result = log;
  result.states = model.states;
  require_matching(model, result);
  require(log.time.gaps.empty(), "the inputs are unknown in the gap in time before {}",
          log.time.gaps.empty() ? "" : row_label(log, log.time.gaps[0]));
  const MatrixView all = log.signals.view();
  Matrix outputs(all.rows, std::ssize(model.states));
  for (const Range& run : log.runs) {
    const double* first = all.data + std::ssize(log.states) * all.col_stride + run.begin;
    const MatrixView inputs(first, run.size(), std::ssize(log.inputs), 1, all.col_stride);
    outputs.middleRows(run.begin, run.size()) = respond(model, inputs, options);
  }
  result.inputs.clear();
  result.signals = make_dataset(outputs).signals;
  return result;
}

}  // namespace robsid
