#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/words.hpp"
#include "io/json.hpp"
#include "report/text.hpp"
#include "robsid/plan.hpp"

namespace robsid {
namespace {

struct TheoryFigure {
  const char* key;
  const char* label;
  std::optional<double> value;
};

auto theory_figures(const Theory& theory) {
  return std::to_array<TheoryFigure>(
      {{"clean_steps", "clean steps that suffice for c < 1", theory.clean_steps},
       {"theorem3_clean_steps", "  by Theorem 3 (unverified constants)",
        theory.theorem3_clean_steps},
       {"singular_min", "clean singular values, at least", theory.singular_min},
       {"singular_max", "singular values, at most", theory.singular_max},
       {"gramian_min", "last Gramian's eigenvalues, at least", theory.gramian_min},
       {"gramian_max", "last Gramian's eigenvalues, at most", theory.gramian_max},
       {"gramian_trace", "last Gramian's trace, at most", theory.gramian_trace},
       {"small_ball_chance", "small-ball chance at Gamma", kSmallBallChance},
       {"half_small_ball_chance", "small-ball chance at Gamma / 2", kHalfSmallBallChance},
       {"alpha_min", "alpha_min", theory.alpha_min},
       {"alpha_max", "alpha_max", theory.alpha_max},
       {"beta_max", "beta_max", theory.beta_max}});
}

TextRow input_size_header(const Plan& plan, const char* first) {
  TextRow header{first};
  for (const double size : plan.input_sizes) {
    header.push_back(plan.has_inputs ? fmt::format("input size {}", size) : "no inputs");
  }
  return header;
}

std::string recovery_text(const Plan& plan) {
  std::vector<TextRow> rows{input_size_header(plan, "steps")};
  for (Index length = 0; length < std::ssize(plan.steps); ++length) {
    TextRow& row = rows.emplace_back(TextRow{std::to_string(plan.steps[length])});
    for (Index size = 0; size < plan.recovery_rate.cols(); ++size) {
      row.push_back(fmt::format("{:3.0f}% ({:.1e})", 100 * plan.recovery_rate(length, size),
                                plan.median_error(length, size)));
    }
  }
  return fmt::format(
             "How often {} recovers [A B] to a relative error of {} in {},\n"
             "and its median error:\n",
             to_string(plan.method), plan.tolerance, counted(plan.trials, "simulated log")) +
         text_table(rows, "r");
}

std::string theory_text(const Plan& plan) {
  std::vector<TextRow> rows{input_size_header(plan, "")};
  for (const TheoryFigure& figure : theory_figures({})) rows.push_back({figure.label});
  for (const Theory& theory : plan.theory) {
    auto row = rows.begin();
    for (const TheoryFigure& figure : theory_figures(theory)) {
      (++row)->push_back(figure.value ? fmt::format("{:.6g}", *figure.value) : "-");
    }
  }
  return fmt::format(
             "\nThe theory of problem (1) for {}, {} of them attacked, at {:g}% confidence:\n",
             counted(std::ranges::max(plan.steps), "step"), plan.attacks, 100 * plan.confidence) +
         text_table(rows, "lr");
}

}  // namespace

std::string to_text(const Plan& plan) {
  std::string text = recovery_text(plan);
  if (!plan.theory.empty()) text += theory_text(plan);
  if (plan.unmet.empty()) return text;
  text += plan.theory.empty() ? "\nThe paper's theory is not applicable. It needs\n"
                              : "\nThe bounds on the clean steps are not applicable. They need\n";
  for (const std::string& assumption : plan.unmet) text += fmt::format("  - {}\n", assumption);
  return text;
}

std::string to_json(const Plan& plan) {
  Json theories = Json::array();
  for (const Theory& theory : plan.theory) {
    Json& figures = theories.emplace_back();
    for (const TheoryFigure& figure : theory_figures(theory)) {
      figures[figure.key] = json_or_null(figure.value);
    }
    figures["unverified"] = Json::array({"theorem3_clean_steps"});
  }
  return dump_json({{"method", to_string(plan.method)},
                    {"trials", plan.trials},
                    {"tolerance", plan.tolerance},
                    {"steps", plan.steps},
                    {"input_sizes", plan.input_sizes},
                    {"recovery_rate", json_rows(plan.recovery_rate)},
                    {"median_error", json_rows(plan.median_error)},
                    {"confidence", plan.confidence},
                    {"attacks", plan.attacks},
                    {"theory", std::move(theories)},
                    {"unmet", plan.unmet}});
}

}  // namespace robsid
