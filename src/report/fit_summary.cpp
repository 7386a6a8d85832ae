#include <fmt/core.h>

#include <algorithm>

#include "core/words.hpp"
#include "report/findings_text.hpp"
#include "report/model_text.hpp"
#include "report/shift_words.hpp"
#include "report/text.hpp"
#include "robsid/summary.hpp"

namespace robsid {
namespace {

std::string steps_line(const Fit& fit) {
  std::string text = counted(fit.steps, "step");
  if (fit.missing_steps > 0) {
    text += fmt::format("; {} dropped for missing values", counted(fit.missing_steps, "step"));
  }
  if (fit.model.clock.every > 1) text += fmt::format(", of {} rows each", fit.model.clock.every);
  return labelled_line("fitted", text);
}

std::string method_line(const Fit& fit) {
  const std::vector<std::string> constraints = stated(fit.constraints);
  return labelled_line("method", fmt::format("{}, {}", to_string(fit.method), choice_text(fit))) +
         (constraints.empty() ? "" : labelled_line("held to", listed(constraints)));
}

std::string objective_line(const Fit& fit) {
  if (fit.method == Method::kAuto) return "";
  std::string text = fmt::format("{:.12g}, {}", fit.objective, to_string(fit.status));
  if (fit.method != Method::kLeastSquares && fit.status != Status::kConverged) {
    const double gap = std::max(0.0, fit.objective - fit.lower_bound);
    text += fmt::format(" after {}, proven within {:.1e} of the minimum",
                        counted(fit.iterations, "iteration"), gap);
  }
  return labelled_line("objective", text);
}

std::string model_text(const Fit& fit) {
  constexpr Index kMostPrinted = 2'500;
  // The entries of many hidden states tell a reader nothing that the responses do not.
  constexpr Index kMostPrintedOrder = 8;
  const Model& model = fit.model;
  std::string too_large =
      fmt::format("\nA is {} by {} and B is {} by {}, too large to print: save the model.\n",
                  model.A.rows(), model.A.cols(), model.B.rows(), model.B.cols());
  if (model.A.size() + model.B.size() + model.C.size() + model.D.size() > kMostPrinted) {
    return too_large;
  }
  return responses_text(model) +
         (model.structure.order > kMostPrintedOrder ? too_large : matrices_text(model)) +
         standard_errors_text(fit) + poles_text(model);
}

}  // namespace

std::string summary(const Fit& fit, int threads) {
  const Notice* poor = poor_fit_notice(fit);
  const std::string head = (poor != nullptr ? labelled_line("poor fit", poor->message) : "") +
                           summary(fit.dataset) + steps_line(fit) + method_line(fit) +
                           objective_line(fit);
  if (!converged(fit.status)) return head + "\nThe fit did not converge, so there is no model.\n";
  const Fit assessed = assess(fit, {.threads = threads});
  return head + flagged_line(assessed) + shifted_lines(fit.model, fit.dataset, threads) +
         model_text(assessed) + events_text(assessed, threads);
}

}  // namespace robsid
