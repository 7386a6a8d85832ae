#include "identify/choice/state_space_fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "identify/choice/drift.hpp"
#include "identify/choice/whole_log.hpp"
#include "identify/redundancy.hpp"
#include "identify/structure.hpp"
#include "identify/subspace/kalman_gain.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::ModalForm;
using subspace::Records;

/// The covariance of the one-step errors, in which the largest count for little.
Matrix innovation_covariance(const ModalForm& predictor, const Records& records) {
  const Matrix errors = residuals(predictor, records).cwiseProduct(records.seen);
  const Vector variance = subspace::error_variance(errors, records.seen,
                                                   Vector::Constant(errors.rows(), tuning::kExact));
  const Matrix weighted =
      errors * subspace::row_weights(errors, records.seen, records.floor).asDiagonal();
  Matrix shape = times_transposed(weighted, errors);
  shape.diagonal() += records.floor * static_cast<double>(records.rows());
  shape.diagonal() *= 1 + 1e-9;
  // Student's squared scale falls short of a Gaussian's variance.
  const Vector to_scale =
      (variance * (1 + 2 / tuning::kFreedom)).cwiseQuotient(shape.diagonal()).cwiseSqrt();
  const Matrix scaled = to_scale.asDiagonal() * shape * to_scale.asDiagonal();
  return (scaled + scaled.transpose()) / 2;
}

Vector state_spreads(const ModalForm& form, const Records& records) {
  const Matrix states = states_and_channels(form, records).topRows(form.order());
  const Vector spreads = (states.colwise() - states.rowwise().mean()).rowwise().norm() /
                         std::sqrt(static_cast<double>(records.rows()));
  return (spreads.array() > 1e-30).select(spreads, 1);
}

}  // namespace

Fit state_space_fit(SegmentedLog& log, bool on_whole_log, const Scaling& scaling,
                    const subspace::Records& records, const Contest& contest,
                    const FitOptions& options) {
  const subspace::PrincipalOutputs& outputs = contest.outputs();
  ModalForm narrow = contest.leader()->estimate.form;
  if (on_whole_log) {
    narrow = refined_on_log(log, scaling, contest);
  } else if (contest.consensus()) {
    narrow = contest.consensus()->simplest(direct_choice(options) != Choice::kYes, log.context());
    narrow = with_undriven_drift(narrow, outputs.records());
  }
  const ModalForm form = outputs.widened(narrow, records);
  Matrix gain = form.kalman_gain();
  ModalForm predictor = form;
  if (!form.wiring.one_step) {
    gain = outputs.widened_gain(fit_kalman_gain(narrow, outputs.records(), stable_radius(records)));
    if (!gain.isZero(0))
      predictor = with_best_starts(with_gain(form, gain).value_or(form), records);
  }
  Fit fit{.model = state_space_model(form, gain, innovation_covariance(predictor, records),
                                     state_spreads(form, records), scaling, log.head()),
          .status = Status::kConverged,
          .steps = count_read_rows(log),
          .dataset = log.head()};
  require(std::ranges::all_of(fit.model.noise_covariance.diagonal().eval(),
                              [](double variance) { return std::isnormal(variance); }),
          "a double cannot hold the variance of outputs in these units, which a state-space model "
          "needs; rescale them, or give lags");
  fit.missing_steps = log.segmentation().rows() - fit.steps;
  fit.objective = fit.model.noise_covariance.trace() * static_cast<double>(fit.steps);
  fit.notices =
      redundancy_notices({.inputs = log.head().inputs,
                          .structure = {.delay = std::vector<Index>(log.head().inputs.size())}},
                         scaling.redundant);
  return fit;
}

}  // namespace robsid::choice
