#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/words.hpp"
#include "report/findings_text.hpp"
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
  const Structure& structure = fit.model.structure;
  std::string text = fmt::format("{}, {}", to_string(fit.method), counted(structure.lags, "lag"));
  if (!fit.model.inputs.empty() && structure.input_lags != structure.lags) {
    text += ", " + counted(structure.input_lags, "input lag");
  }
  if (std::ranges::any_of(structure.delay, std::identity())) {
    text += ", delay";
    for (const Index delay : structure.delay) text += fmt::format(" {}", delay);
  }
  const std::vector<std::string> constraints = stated(fit.constraints);
  return labelled_line("method", text + (structure.offset ? "" : ", no offset")) +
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

std::string matrices_text(const Model& model) {
  const std::vector<std::string> regressors = regressor_names(model);
  const std::span names(regressors);
  std::string text = '\n' + matrix_text("A", model.A, model.states, names.first(model.A.cols()));
  if (model.B.cols() > 0) {
    text += '\n' +
            matrix_text("B", model.B, model.states, names.subspan(model.A.cols(), model.B.cols()));
  }
  if (model.structure.offset) {
    std::vector<TextRow> rows;
    for (Index state = 0; state < model.offset.size(); ++state) {
      rows.push_back({model.states[state], fmt::format("{:.6g}", model.offset[state])});
    }
    text += "\noffset\n" + text_table(rows, "lr");
  }
  return text;
}

std::string model_text(const Fit& fit) {
  constexpr Index kMostPrinted = 2'500;
  const Model& model = fit.model;
  if (model.A.size() + model.B.size() > kMostPrinted) {
    return fmt::format("\nA is {} by {} and B is {} by {}, too large to print: save the model.\n",
                       model.A.rows(), model.A.cols(), model.B.rows(), model.B.cols());
  }
  return matrices_text(model) + standard_errors_text(fit) + dynamics_text(model);
}

}  // namespace

std::string summary(const Fit& fit, int threads) {
  const std::string head =
      summary(fit.dataset) + steps_line(fit) + method_line(fit) + objective_line(fit);
  if (!converged(fit.status)) return head + "\nThe fit did not converge, so there is no model.\n";
  const Fit assessed = assess(fit, {.threads = threads});
  return head + flagged_line(assessed) + shifted_lines(fit.model, fit.dataset, threads) +
         model_text(assessed) + events_text(assessed, threads);
}

}  // namespace robsid
