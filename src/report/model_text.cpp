#include "report/model_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/words.hpp"

namespace robsid {
namespace {

constexpr Index kMostListedPoles = 10;
constexpr Index kMostListedPaths = 30;

/// In the log's unit of time.
std::string time_text(const Clock& clock, double time) {
  if (std::isinf(time)) return "does not decay";
  const std::string number =
      time >= 1e4 && time < 1e9 ? fmt::format("{:.0f}", time) : fmt::format("{:.4g}", time);
  if (!clock.sample_time) return number + (time == 1 ? " step" : " steps");
  return number + (clock.format == "number" || clock.format.empty() ? "" : " s");
}

std::string held_out_text(const Vector& fits) {
  std::vector<double> known;
  std::ranges::copy_if(fits, std::back_inserter(known),
                       [](double fit) { return std::isfinite(fit); });
  if (known.empty()) return "";
  const auto percent = [](double fit) {
    return fit < -100 ? "below -100%" : fmt::format("{:.0f}%", std::floor(fit) + 0.0);
  };
  const auto [least, most] = std::ranges::minmax(known);
  const std::string range = percent(least) == percent(most) ? "" : " to " + percent(most);
  return "; held-out fit " + percent(least) + range;
}

std::string vector_text(std::string_view title, const Vector& values,
                        const std::vector<std::string>& names) {
  std::vector<TextRow> rows;
  for (Index row = 0; row < values.size(); ++row) {
    rows.push_back({names[row], fmt::format("{:.6g}", values[row] + 0.0)});
  }
  return fmt::format("\n{}\n{}", title, text_table(rows, "lr"));
}

}  // namespace

std::string structure_text(const Structure& structure) {
  std::string text = structure.kind() == ModelKind::kLags
                         ? counted(structure.lags, "lag")
                         : fmt::format("state space of order {}", structure.order);
  if (!structure.delay.empty() && structure.input_lags != structure.lags) {
    text += ", " + counted(structure.input_lags, "input lag");
  }
  if (std::ranges::any_of(structure.delay, std::identity())) {
    text += ", delay";
    for (const Index delay : structure.delay) text += fmt::format(" {}", delay);
  }
  return text + (structure.direct ? ", direct term" : "") + (structure.offset ? "" : ", no offset");
}

std::string choice_text(const Fit& fit) {
  std::string text = structure_text(fit.model.structure);
  if (!fit.selection) return text;
  const Selection& selection = *fit.selection;
  if (selection.candidates.empty()) return text + " (plainly adequate)";
  text += fmt::format(" (best of {} {}", selection.candidates.size(),
                      selection.free_run ? "by free run" : "one step ahead");
  if (!selection.free_run && !selection.feedback.empty()) {
    text += ", under feedback through " + listed(selection.feedback, 3);
  }
  return text + held_out_text(selection.held_out_fit) + ')';
}

std::vector<PathResponse> affordable_responses(const Model& model) {
  constexpr Index kMostStates = 200;
  const Index states = model.A.cols() + model.B.cols() - std::ssize(model.inputs);
  return states > kMostStates ? std::vector<PathResponse>() : path_responses(model);
}

std::vector<TextRow> response_rows(const Model& model, Index most) {
  if (std::ssize(model.states) * std::ssize(model.inputs) > most) return {};
  std::vector<TextRow> rows{{"output", "input", "gain", "time constant", "dead time"}};
  for (const PathResponse& path : affordable_responses(model)) {
    const bool timed = !std::isnan(path.time_constant);
    const std::string shape(path.shape == ResponseShape::kSettles ? "-" : to_string(path.shape));
    rows.push_back({model.states[path.output], model.inputs[path.input],
                    std::isfinite(path.gain) ? fmt::format("{:.4g}", path.gain + 0.0) : "-",
                    timed ? time_text(model.clock, path.time_constant) : shape,
                    timed ? time_text(model.clock, path.dead_time) : "-"});
  }
  if (rows.size() == 1) rows.clear();
  return rows;
}

std::string responses_text(const Model& model) {
  if (const std::vector<TextRow> rows = response_rows(model, kMostListedPaths); !rows.empty()) {
    return "\nsteady-state gains, time constants and dead times\n" + text_table(rows, "llr");
  }
  const Matrix gains = steady_state_gains(model);
  if (gains.array().isNaN().all()) return "";
  return '\n' + matrix_text("steady-state gains", gains, model.states, model.inputs);
}

std::string matrices_text(const Model& model) {
  const std::vector<std::string> states = state_names(model);
  const std::vector<std::string> regressors = regressor_names(model);
  const std::span names(regressors);
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  const Index own = model.A.cols();
  std::string text = '\n' + matrix_text("A", model.A, states, names.first(own));
  if (model.B.cols() > 0) {
    text += '\n' + matrix_text("B", model.B, states, names.subspan(own, model.B.cols()));
  }
  if (!has_lags) text += '\n' + matrix_text("C", model.C, model.states, states);
  if (model.D.size() > 0) {
    text +=
        '\n' + matrix_text("D", model.D, model.states,
                           names.subspan(own + (has_lags ? model.B.cols() : 0), model.D.cols()));
  }
  if (!model.structure.offset) return text;
  text += vector_text("offset", model.offset, states);
  return has_lags ? text : text + vector_text("output offset", model.output_offset, model.states);
}

std::string poles_text(const Model& model) {
  const std::vector<std::complex<double>> all = poles(model);
  const Vector times = time_constants(model);
  std::vector<TextRow> rows = {{"pole", "modulus", "time constant"}};
  Index shown = 0;
  for (; shown < std::ssize(all) && std::ssize(rows) <= kMostListedPoles; ++shown) {
    const std::complex<double> pole = all[shown];
    std::string text = fmt::format("{:.5g}", pole.real());
    if (pole.imag() != 0) text += fmt::format(" +- {:.5g}i", std::abs(pole.imag()));
    rows.push_back(
        {text, fmt::format("{:.5g}", std::abs(pole)), time_text(model.clock, times[shown])});
    if (pole.imag() != 0) ++shown;  // its conjugate
  }
  const std::string part = fmt::format(" (the slowest {} of {})", shown, all.size());
  return fmt::format("\npoles{}\n{}", shown < std::ssize(all) ? part : "", text_table(rows, "lr"));
}

}  // namespace robsid
