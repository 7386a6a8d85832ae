#include "robsid/fit.hpp"

#include <array>
#include <utility>

#include "core/require.hpp"
#include "core/words.hpp"
#include "identify/choice/choose.hpp"
#include "identify/constraints.hpp"
#include "identify/fit_segments.hpp"
#include "identify/innovation_findings.hpp"
#include "identify/memory_room.hpp"
#include "identify/redundancy.hpp"
#include "identify/robust/robust_fit.hpp"
#include "identify/stability.hpp"
#include "identify/structure.hpp"
#include "identify/tuning.hpp"
#include "kernels/signal_source.hpp"
#include "model/predictor.hpp"
#include "segments/row_scores.hpp"
#include "solve/solve.hpp"

namespace robsid {
namespace {

constexpr std::array<std::pair<Method, std::string_view>, 4> kMethodNames{{
    {Method::kAuto, "auto"},
    {Method::kSumOfNorms, "sum-of-norms"},
    {Method::kL1, "l1"},
    {Method::kLeastSquares, "least-squares"},
}};

Regression run_method(const Source& source, const FitOptions& options, Context& context) {
  if (options.method == Method::kLeastSquares) return least_squares(source, context);
  const Loss loss = options.method == Method::kL1 ? Loss::kL1 : Loss::kSumOfNorms;
  return minimise(source, loss, options.stopping, context);
}

Fit solved_fit(const Dataset& dataset, const Structure& structure, const Regression& solution,
               const FitOptions& options) {
  Fit result{.model = make_model(dataset, structure, solution.coef),
             .method = options.method,
             .status = solution.status,
             .objective = solution.objective,
             .lower_bound = solution.lower_bound,
             .iterations = solution.iterations,
             .dataset = dataset,
             .constraints = options.constraints};
  result.notices = redundancy_notices(result.model, solution.redundant);
  return result;
}

/// The convex methods and least squares read a log in memory as it lies, which is quicker.
Fit fit_in_place(SegmentedLog& log, const Structure& structure, const FitOptions& options) {
  const Dataset& dataset = log.head();
  const UsableSteps steps = usable_steps(dataset, structure);
  require_enough_steps(dataset, structure, steps);
  const SignalSource source(dataset, structure, steps.rows);
  const Regression solution =
      stated(options.constraints).empty()
          ? run_method(source, options, log.context())
          : solve_constrained(source, dataset, structure, steps.rows, options, log.context());
  Fit result = solved_fit(dataset, structure, solution, options);
  result.steps = steps.count;
  result.missing_steps = steps.missing;
  return result;
}

Fit fit_in_segments(SegmentedLog& log, const Structure& structure, const FitOptions& options) {
  const Dataset& dataset = log.head();
  const bool is_auto = options.method == Method::kAuto;
  require(is_auto || stated(options.constraints).empty(),
          "the method {} needs the log in the memory of one process to honour constraints ({})",
          to_string(options.method), listed(stated(options.constraints)));
  const SegmentSource steps(log, structure, structure);
  require_enough_steps(
      dataset, structure,
      {.rows = {}, .count = steps.shape().steps, .missing = steps.missing_steps()});
  require_room(dataset, steps.shape());
  Fit result =
      is_auto ? robust::fit_robustly(steps, options)
              : solved_fit(dataset, structure, run_method(steps, options, log.context()), options);
  result.steps = steps.shape().steps;
  result.missing_steps = steps.missing_steps();
  return result;
}

/// Brings the poles of a robust fit inside the unit circle, if the log allows or the user insists.
void settle_stability(SegmentedLog& log, Fit& fit, const FitOptions& options) {
  const Choice stable = stable_choice(options);
  if (stable == Choice::kNo || !fit.findings) return;
  const double doubtful = tuning::kDoubtfulErrors;
  const std::optional<double> moved =
      stabilise(fit.model, stable == Choice::kYes ? HUGE_VAL : doubtful);
  require(moved || stable != Choice::kYes || is_open(options),
          "no stable model with these lags is near the log; try order in place of lags");
  if (moved.value_or(0) <= doubtful) return;
  fit.notices.clear();
  robust::add_findings(fit, log, options);
}

Fit fit_lags(SegmentedLog& log, const Structure& structure, const FitOptions& options) {
  if (options.method != Method::kAuto && log.is_local() && log.head().signals.in_memory()) {
    return fit_in_place(log, structure, options);
  }
  Fit result = fit_in_segments(log, structure, options);
  settle_stability(log, result, options);
  return result;
}

}  // namespace

std::string_view to_string(Method method) {
  for (const auto& [known, name] : kMethodNames) {
    if (known == method) return name;
  }
  return {};
}

Method parse_method(std::string_view name) {
  std::string names;
  for (const auto& [method, known] : kMethodNames) {
    if (known == name) return method;
    names.append(names.empty() ? "" : ", ").append(known);
  }
  refuse("method is \"{}\", but must be one of {}", name, names);
}

Fit fit_segments(SegmentedLog& log, const FitOptions& options) {
  require_false_alarm_rate(options.false_alarm_rate);
  require_compatible(options);
  const Structure given = checked_structure(log.head(), options);
  require_usable(options.constraints, options.method, log.head(), given);
  const auto fit_structure = [&](const Structure& structure) {
    return fit_lags(log, structure, options);
  };
  return needs_contest(options) ? choice::choose_and_fit(log, options, fit_structure)
                                : fit_structure(given);
}

void assess_segments(SegmentedLog& log, Fit& fit, const FitOptions& options) {
  require_false_alarm_rate(options.false_alarm_rate);
  require_valid(fit.model);
  if (fit.model.structure.kind() == ModelKind::kLags) {
    robust::add_findings(fit, log, options);
  } else {
    add_innovation_findings(fit, log, options);
  }
}

Fit fit(const Dataset& dataset, const FitOptions& options) {
  const Index reach = longest_history(options);
  Context context(affordable_threads(dataset, reach, options.threads), options.progress);
  LocalSegments log(dataset, reach, context);
  Fit result = fit_segments(log, options);
  if (result.findings) keep_scores(log, *result.findings);
  return result;
}

Fit assess(Fit fit, const FitOptions& options) {
  if (fit.findings) return fit;
  require_valid(fit.model);
  const Index reach = make_predictor(fit.model)->warm_up();
  Context context(affordable_threads(fit.dataset, reach, options.threads), options.progress);
  LocalSegments log(fit.dataset, reach, context);
  assess_segments(log, fit, options);
  keep_scores(log, *fit.findings);
  return fit;
}

}  // namespace robsid
