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

Findings findings_by_row(const Problem& problem, const Screening& screening) {
  Findings findings{.scores = Vector::Constant(problem.dataset.signals.rows(), NAN)};
  const float* next = screening.scores.data();
  for (const Range& rows : problem.rows) {
    findings.scores.segment(rows.begin, rows.size()) =
        Eigen::Map<const Eigen::VectorXf>(next, rows.size()).cast<double>();
    next += rows.size();
  }
  findings.flagged = findings.scores.array() > 1;
  for (const Hold* hold : screening.stuck) findings.stuck.push_back({hold->state, hold->rows});
  return findings;
}

void append(std::vector<Notice>& notices, const std::vector<Notice>& more) {
  notices.insert(notices.end(), more.begin(), more.end());
}

void report(const Problem& problem, const Screening& screening, const HealthySample& sample,
            const FitOptions& options, Fit& fit) {
  problem.steps.context().report("calibrating", 0.9);
  fit.findings = findings_by_row(problem, screening);
  fit.model.detector = calibrate(problem, sample, screening.law);
  fit.model.detector->false_alarm_rate = options.false_alarm_rate;
  append(fit.notices, reading_notices(problem, screening));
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
Fit screened_fit(const Dataset& dataset, const Structure& structure, const std::vector<Range>& rows,
                 const FitOptions& options, Context& context) {
  const Matrix known = known_coefficients(options.constraints, dataset, structure);
  Problem problem(dataset, structure, rows, known, context);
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

}  // namespace

Fit fit_robustly(const Dataset& dataset, const Structure& structure, const std::vector<Range>& rows,
                 const FitOptions& options, Context& context) {
  Fit fit = screened_fit(dataset, structure, rows, options, context);
  if (fit.findings) return fit;
  fit.notices.push_back(
      {"noisy-readings",
       "The readings themselves are noisy, which makes least squares see a faster plant with less "
       "gain. The model was refitted with earlier readings as instruments, as that predicts "
       "held-out stretches better; it has no standard errors."});
  add_findings(fit, rows, options, context);
  fit.findings->standard_errors = coefficients(fit.model) * NAN;
  return fit;
}

void add_findings(Fit& fit, const std::vector<Range>& rows, const FitOptions& options,
                  Context& context) {
  Problem problem(fit.dataset, fit.model.structure, rows, coefficients(fit.model), context);
  problem.trust(fit.constraints.trusted);
  const Screening screening = screen(problem);
  const HealthySample sample(problem, screening);
  report(problem, screening, sample, options, fit);
  if (fit.method != Method::kAuto) append(fit.notices, bent_model_notices(problem, sample));
}

}  // namespace robsid::robust
