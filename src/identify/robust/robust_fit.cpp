#include "identify/robust/robust_fit.hpp"

#include <cmath>
#include <utility>

#include "identify/constraints.hpp"
#include "identify/redundancy.hpp"
#include "identify/robust/bent_model.hpp"
#include "identify/robust/calibration.hpp"
#include "identify/robust/diagnosis.hpp"
#include "identify/robust/instruments.hpp"

namespace robsid::robust {
namespace {

void append(std::vector<Notice>& notices, const std::vector<Notice>& more) {
  notices.insert(notices.end(), more.begin(), more.end());
}

void report(const Problem& problem, const Screening& screening, const HealthySample& sample,
            const FitOptions& options, Fit& fit) {
  problem.steps.context().report("calibrating", 0.9);
  fit.findings = {.flagged_steps = screening.flagged};
  keep_stuck_rows(problem.source.log(), screening.stuck);
  fit.model.detector = calibrate(problem, sample, screening.law);
  fit.model.detector->false_alarm_rate = options.false_alarm_rate;
  append(fit.notices, reading_notices(problem.dataset.states, problem.survey, screening));
  append(fit.notices, excitation_notices(problem, sample, screening, *fit.model.detector));
  append(fit.notices, flag_notices(sample, screening));
}

/// The sum of the kept steps' squared residuals, in the log's own units.
double squares_left(const Problem& problem, const Screening& screening) {
  const Vector& squares = screening.law.squares;
  return squares.cwiseQuotient(problem.setting.form.frame.scale.tail(squares.size()).cwiseAbs2())
      .sum();
}

/// A model that was refitted with instruments comes without findings, as its residuals are others.
Fit screened_fit(const SegmentSource& steps, const Survey& found, const FitOptions& options) {
  const Dataset& dataset = steps.log().head();
  const Structure& structure = steps.structure();
  const Matrix known = known_coefficients(options.constraints, dataset, structure);
  Problem problem(steps, found, known);
  problem.trust(options.constraints.trusted);
  const Screening screening = screen(problem);
  const HealthySample sample(problem, screening);
  const std::optional<Matrix> refit = refit_with_instruments(problem, screening, sample);
  Fit fit{
      .model = make_model(dataset, structure, refit.value_or(problem.original(screening.law.coef))),
      .method = Method::kAuto,
      .status = Status::kConverged,
      .objective = squares_left(problem, screening),
      .dataset = dataset,
      .constraints = options.constraints};
  if (known.size() == 0) {
    fit.notices = redundancy_notices(fit.model, problem.setting.form.redundant);
  }
  if (refit) return fit;
  report(problem, screening, sample, options, fit);
  fit.findings->standard_errors =
      standard_errors(problem, sample, *fit.model.detector, fit.notices);
  if (known.size() > 0) {
    Matrix& errors = fit.findings->standard_errors;
    errors = known.array().isNaN().select(errors, 0);
  }
  return fit;
}

void screen_under_model(Fit& fit, SegmentedLog& log, const Survey& found,
                        const FitOptions& options) {
  const Structure& structure = fit.model.structure;
  Problem problem({log, structure, structure}, found, coefficients(fit.model));
  problem.trust(fit.constraints.trusted);
  const Screening screening = screen(problem);
  const HealthySample sample(problem, screening);
  report(problem, screening, sample, options, fit);
  if (fit.method != Method::kAuto) append(fit.notices, bent_model_notices(problem, sample));
}

}  // namespace

Fit fit_robustly(const SegmentSource& steps, const FitOptions& options) {
  const Survey found = survey(steps.log());
  Fit fit = screened_fit(steps, found, options);
  if (fit.findings) return fit;
  fit.notices.push_back(
      {"noisy-readings",
       "The readings themselves are noisy, which makes least squares see a faster plant with less "
       "gain. The model was refitted with earlier readings as instruments, as that predicts "
       "held-out stretches better; it has no standard errors."});
  screen_under_model(fit, steps.log(), found, options);
  fit.findings->standard_errors = coefficients(fit.model) * NAN;
  return fit;
}

void add_findings(Fit& fit, SegmentedLog& log, const FitOptions& options) {
  screen_under_model(fit, log, survey(log), options);
}

}  // namespace robsid::robust
