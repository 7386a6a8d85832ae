#include "identify/innovation_findings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "evaluate/innovation_detector.hpp"
#include "identify/innovation_passes.hpp"
#include "identify/robust/diagnosis.hpp"

namespace robsid {
namespace {

/// The variance that an output's last digit leaves, at a usual value.
double rounding_variance(const robust::ColumnSurvey& column) {
  const auto [centre, spread] = robust::locate(column.spaced, true);
  const double size = std::abs(centre) + spread;
  return std::pow(column.precision * (size > 0 ? size : 1), 2);
}

void raise_noise(Model& model, const robust::Survey& survey) {
  for (Index output = 0; output < model.noise_covariance.rows(); ++output) {
    const robust::ColumnSurvey& column = survey.columns[output];
    double& variance = model.noise_covariance(output, output);
    variance = std::max(
        {variance, rounding_variance(column), robust::quantum_variance(column.resolution)});
  }
}

/// Parts the holds that the model does not explain into faults, and those that cover too much of
/// the log to be left out. Only a plant without noise can stand still in the midst of its range.
void judge_holds(const Model& model, SegmentedLog& log, const robust::Survey& survey,
                 robust::Screening& screening) {
  if (survey.holds.empty()) return;
  std::vector<const robust::Hold*> holds;
  for (const robust::Hold& hold : survey.holds) holds.push_back(&hold);
  const std::vector<Index> balance = balance_of_misses(log, model, robust::rules_of(holds));
  for (std::size_t k = 0; k < holds.size(); ++k) {
    const robust::Hold& hold = *holds[k];
    const bool exact = model.noise_covariance(hold.state, hold.state) <=
                       100 * rounding_variance(survey.columns[hold.state]);
    if (balance[k] <= 0 && (exact || !hold.frozen)) continue;
    const bool lasting = 4 * hold.count > 3 * log.segmentation().rows();
    (lasting ? screening.lasting : screening.stuck).push_back(&hold);
  }
}

}  // namespace

void add_innovation_findings(Fit& fit, SegmentedLog& log, const FitOptions& options) {
  Model& model = fit.model;
  const robust::Survey survey = robust::survey(log);
  raise_noise(model, survey);
  robust::Screening screening;
  judge_holds(model, log, survey, screening);
  const std::vector<robust::RowRule> stuck = robust::rules_of(screening.stuck);

  log.context().report("calibrating", 0.9);
  const Matrix sample = sample_innovations(log, model, stuck);
  require(sample.rows() > 0, "the log has no step: the model needs {} rows in a row to start from",
          history(model.structure));
  Detector detector = detector_from_innovations(sample, model.noise_covariance);
  detector.false_alarm_rate = options.false_alarm_rate;
  detector.constants = robust::constant_columns(survey);

  const StepCounts counts = score_innovations(log, model, detector, stuck, fit.constraints.trusted);
  robust::keep_stuck_rows(log, screening.stuck);
  screening.steps = counts.steps;
  screening.flagged = counts.flagged;
  model.detector = std::move(detector);
  fit.findings = {.flagged_steps = counts.flagged};
  std::ranges::move(robust::reading_notices(model.states, survey, screening),
                    std::back_inserter(fit.notices));
  std::ranges::move(robust::minority_notices(screening), std::back_inserter(fit.notices));
}

}  // namespace robsid
