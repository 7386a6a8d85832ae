#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/steps.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "report/html/time_chart.hpp"
#include "robsid/predict.hpp"
#include "robsid/state_space.hpp"

namespace robsid::html {
namespace {

/// Poles cost the cube of their number.
constexpr Index kMostPoles = 500;
constexpr double kLargestStablePole = 1 - 1e-9;
constexpr std::size_t kMostResponses = 8;

std::string poles_chart(const std::vector<std::complex<double>>& values) {
  Series circle{.stroke = {.color = "#8c959f", .width = 1, .dashed = true}};
  for (int degrees = 0; degrees <= 360; degrees += 4) {
    circle.x.push_back(std::cos(degrees * std::numbers::pi / 180));
    circle.y.push_back(std::sin(degrees * std::numbers::pi / 180));
  }
  Series dots{.dots = true};
  for (const std::complex<double>& pole : values) {
    dots.x.push_back(pole.real());
    dots.y.push_back(pole.imag());
  }
  const double reach = 1.1 * std::max(1.0, std::abs(values[0]));
  return to_svg(Chart{.title = "Poles",
                      .x = {.label = "real part", .low = -reach, .high = reach},
                      .y = {.label = "imaginary part", .low = -reach, .high = reach},
                      .series = {circle, dots},
                      .width = 295,
                      .height = 281});
}

/// How the states move from rest after a unit step in an input, or a unit push on a state.
struct Response {
  Index source = 0;  ///< A column of the log.
  Index state = 0;
  double size = 0;  ///< The largest move, with source and state in units of their own spread.
  Series series{};
};

/// The rows in which a response still moves, and a margin.
Range until_settled(const Signals& moves, Index state) {
  const std::span<const double> values = moves.column(state);
  Index end = moves.rows();
  while (end > 0 && std::abs(values[end - 1] - values.back()) < 0.02 * moves.magnitude(state))
    --end;
  return {0, std::min(moves.rows(), end + end / 2 + 10)};
}

/// The least state in which `output` reads 1; with lags, the rows before are at rest.
Vector pushed_state(const Model& model, Index output) {
  if (model.structure.kind() == ModelKind::kLags) return Vector::Unit(model.A.cols(), output);
  const double size = model.C.row(output).squaredNorm();
  return model.C.row(output) / (size > 0 ? size : 1);
}

void add_responses(const Evidence& evidence, Index source, Index steps,
                   std::vector<Response>& responses) {
  Model model = evidence.fit.model;
  model.offset.setZero();
  model.output_offset.setZero();
  const Index states = std::ssize(model.states);
  Matrix inputs = Matrix::Zero(steps, std::ssize(model.inputs));
  RespondOptions start{.inputs_before = Vector::Zero(inputs.cols()), .progress = evidence.progress};
  if (source < states) {
    start.state = pushed_state(model, source);
  } else {
    inputs.col(source - states).setOnes();
  }
  const Signals moves = make_dataset(respond(model, inputs, start)).signals;
  for (Index state = 0; state < states; ++state) {
    if ((source < states && state != source) || evidence.spread[state] == 0) continue;
    Series series = envelope(moves.column(state), until_settled(moves, state), 100);
    series.stroke.width = 1.8;
    const double size = moves.magnitude(state) * evidence.spread[source] / evidence.spread[state];
    if (size > 0) responses.push_back({source, state, size, series});
  }
}

/// The strongest responses to the inputs or, without inputs, the recovery of the leading states.
std::vector<Response> chosen_responses(const Evidence& evidence, Index steps) {
  const Index states = std::ssize(evidence.fit.model.states);
  std::vector<Response> responses;
  for (Index input = states; input < evidence.spread.size(); ++input) {
    add_responses(evidence, input, steps, responses);
    std::ranges::stable_sort(responses, std::greater(), &Response::size);
    responses.resize(std::min(responses.size(), kMostResponses));
  }
  if (!responses.empty()) return responses;
  for (Index rank = 0; rank < std::min<Index>(states, 5); ++rank) {
    add_responses(evidence, evidence.states[rank], steps, responses);
  }
  return responses;
}

std::string response_chart(const Model& model, const Response& response) {
  const Index states = std::ssize(model.states);
  Chart chart{.title = model.states[response.state],
              .x = {.label = "steps"},
              .series = {response.series},
              .width = 295,
              .height = 281};
  chart.series[0].name = response.source < states
                             ? "after a push of 1"
                             : model.inputs[response.source - states] + " up by 1";
  return to_svg(chart);
}

}  // namespace

bool is_known_stable(const Model& model) {
  return model.A.cols() <= kMostPoles && std::abs(poles(model)[0]) < kLargestStablePole;
}

std::string stability_sentence(const Model& model) {
  if (model.A.cols() > kMostPoles) return "";
  const double radius = std::abs(poles(model)[0]);
  if (radius >= kLargestStablePole) {
    return fmt::format(
        "The model does not settle by itself: its largest pole has size {:.4f}, so it suits "
        "short-term prediction only.",
        radius);
  }
  if (radius < 0.05) return "The model is stable, and settles within a step.";
  return fmt::format("The model is stable, and its slowest time constant is {}.",
                     duration_text(model.clock, -1 / std::log(radius)));
}

std::string dynamics_section(const Evidence& evidence) {
  const Model& model = evidence.fit.model;
  if (model.A.cols() > kMostPoles) {
    return section("Poles and step responses",
                   paragraph(fmt::format("They are not drawn for over {} poles.", kMostPoles)));
  }
  const std::vector<std::complex<double>> values = poles(model);
  const double settling = 5 / std::abs(std::log(std::abs(values[0])));
  const double longest = std::min(2'000.0, static_cast<double>(evidence.fit.steps));
  const Index steps = history(model.structure) + 10 + std::llround(std::min(settling, longest));
  std::string charts = poles_chart(values);
  for (const Response& response : chosen_responses(evidence, steps)) {
    charts += response_chart(model, response);
  }
  const char* shown = model.inputs.empty()
                          ? "There are no inputs, so the other charts show how a push fades."
                          : "The other charts show the strongest responses to a step in an input.";
  return section("Poles and step responses",
                 paragraph(stability_sentence(model)) +
                     note(fmt::format("Poles inside the circle are stable. {}", shown)) +
                     wrapped("div class=charts", charts));
}

}  // namespace robsid::html
