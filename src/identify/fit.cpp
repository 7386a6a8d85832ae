#include "robsid/fit.hpp"

#include <array>
#include <utility>

#include "core/require.hpp"
#include "identify/constraints.hpp"
#include "identify/redundancy.hpp"
#include "identify/robust/lag_choice.hpp"
#include "identify/robust/robust_fit.hpp"
#include "identify/structure.hpp"
#include "kernels/signal_source.hpp"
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

Fit fit_by_solver(const Dataset& dataset, const Structure& structure,
                  const std::vector<Range>& rows, const FitOptions& options, Context& context) {
  const SignalSource source(dataset, structure, rows);
  const Regression solution =
      stated(options.constraints).empty()
          ? run_method(source, options, context)
          : solve_constrained(source, dataset, structure, rows, options, context);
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

Fit fit(const Dataset& dataset, const FitOptions& options) {
  Context context(options.threads, options.progress);
  require_false_alarm_rate(options.false_alarm_rate);
  const Structure structure = options.choose_lags ? robust::choose_lags(dataset, options, context)
                                                  : checked_structure(dataset, options);
  require_usable(options.constraints, options.method, dataset, structure);
  const UsableSteps steps = usable_steps(dataset, structure);
  require_enough_steps(dataset, structure, steps);
  Fit result = options.method == Method::kAuto
                   ? robust::fit_robustly(dataset, structure, steps.rows, options, context)
                   : fit_by_solver(dataset, structure, steps.rows, options, context);
  result.steps = steps.count;
  result.missing_steps = steps.missing;
  return result;
}

Fit assess(Fit fit, const FitOptions& options) {
  if (fit.findings) return fit;
  Context context(options.threads, options.progress);
  require_false_alarm_rate(options.false_alarm_rate);
  require_valid(fit.model);
  robust::add_findings(fit, usable_steps(fit.dataset, fit.model.structure).rows, options, context);
  return fit;
}

}  // namespace robsid
