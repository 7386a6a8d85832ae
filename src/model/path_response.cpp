#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "core/linalg.hpp"
#include "robsid/state_space.hpp"

namespace robsid {
namespace {

/// A mode that changes by less than this per step neither decays nor grows.
constexpr double kLeastChange = 1e-6;
/// A larger overshoot is no longer that of a first-order plant.
constexpr double kMostOvershoot = 0.1;
/// A response oscillates if it swings back by this share of its overshoot.
constexpr double kLeastSwing = 0.05;

/// The step responses of all paths, at every step at first and then 32 times per octave.
struct SampledResponses {
  std::vector<double> steps{};
  std::vector<Matrix> outputs{};
};

SampledResponses sample_responses(const StateSpace& system, double horizon) {
  constexpr double kPerOctave = 32;
  SampledResponses sampled;
  // Over `stride` steps, s becomes transition s + drive.
  Matrix transition = system.A;
  Matrix drive = system.B;
  Matrix state = Matrix::Zero(drive.rows(), drive.cols());
  double stride = 1;
  for (double step = 0; step <= horizon;) {
    sampled.steps.push_back(step);
    sampled.outputs.emplace_back(times(system.C, state) + system.D);
    if (step >= 2 * kPerOctave * stride) {
      drive += times(transition, drive);
      transition = times(transition, transition);
      stride *= 2;
    }
    state = times(transition, state) + drive;
    step += stride;
  }
  return sampled;
}

/// When the share that is still to go first falls to `level`. Between two samples it is taken to
/// fall exponentially, as that of a first-order plant does.
double crossing_step(const std::vector<double>& steps, const Vector& to_go, double level) {
  Index after = 0;
  while (after < to_go.size() && to_go[after] > level) ++after;
  if (after == 0) return 0;
  if (after == to_go.size()) return NAN;
  if (to_go[after] < 1e-12) return steps[after - 1];
  return std::lerp(steps[after - 1], steps[after],
                   std::log(to_go[after - 1] / level) / std::log(to_go[after - 1] / to_go[after]));
}

/// Fills in the shape and the times, in steps, of a path whose gain is known.
void describe_path(const SampledResponses& sampled, PathResponse& path) {
  Vector to_go(sampled.steps.size());
  for (Index k = 0; k < to_go.size(); ++k) to_go[k] = sampled.outputs[k](path.output, path.input);
  if (to_go.isZero(0)) return;
  to_go = 1 - to_go.array() / path.gain;
  if (!to_go.allFinite() || to_go.maxCoeff() > 2) {
    path.shape = ResponseShape::kOvershoots;
    if (!to_go.allFinite()) return;
  }
  Index peak = 0;
  if (const double overshoot = -to_go.minCoeff(&peak); overshoot > kMostOvershoot) {
    const bool swings = to_go.tail(to_go.size() - peak).maxCoeff() > kLeastSwing * overshoot;
    path.shape = swings ? ResponseShape::kOscillates : ResponseShape::kOvershoots;
  }
  if (path.shape != ResponseShape::kSettles) return;
  // A first-order plant gets there after its dead time and a third, or all, of its time constant.
  const double early = crossing_step(sampled.steps, to_go, std::exp(-1.0 / 3));
  const double late = crossing_step(sampled.steps, to_go, std::exp(-1.0));
  path.time_constant = std::min(1.5 * (late - early), late);
  path.dead_time = late - path.time_constant < 1e-9 * late ? 0 : late - path.time_constant;
}

/// kSettles if all modes decay.
ResponseShape lasting_shape(const std::vector<std::complex<double>>& poles) {
  ResponseShape shape = ResponseShape::kSettles;
  for (const std::complex<double>& pole : poles) {
    if (std::abs(pole) < 1 - kLeastChange) continue;
    if (std::abs(pole) > 1 + kLeastChange) return ResponseShape::kUnstable;
    const bool is_one = std::abs(pole - 1.0) < 2 * kLeastChange;
    shape = std::max(shape, is_one ? ResponseShape::kIntegrates : ResponseShape::kOscillates);
  }
  return shape;
}

/// Describes `paths`, which pass through the `kept` states only.
void describe_paths(const StateSpace& whole, const std::vector<Index>& kept,
                    const std::vector<PathResponse*>& paths) {
  const StateSpace system{.A = whole.A(kept, kept),
                          .B = whole.B(kept, Eigen::indexing::all),
                          .C = whole.C(Eigen::indexing::all, kept),
                          .D = whole.D};
  const Index order = system.A.rows();
  std::vector<std::complex<double>> poles;
  if (order > 0) poles = eigenvalues(system.A);
  if (const ResponseShape shape = lasting_shape(poles); shape != ResponseShape::kSettles) {
    for (PathResponse* path : paths) path->shape = shape;
    return;
  }
  double slowest = 1;
  for (const auto& pole : poles) slowest = std::max(slowest, -1 / std::log(std::abs(pole)));
  // Equal lags in series add up.
  const SampledResponses sampled =
      sample_responses(system, (20 + 2 * static_cast<double>(order)) * slowest);
  const Matrix gains =
      times(system.C, eliminate(Matrix::Identity(order, order) - system.A, system.B)) + system.D;
  for (PathResponse* path : paths) {
    path->gain = gains(path->output, path->input);
    describe_path(sampled, *path);
  }
}

/// The states that the nonzero entries of `links` lead to from those of `start`, ascending.
std::vector<Index> linked_states(const Matrix& links, const Vector& start) {
  Mask reached = start.array() != 0;
  std::vector<Index> states;
  for (Index state = 0; state < start.size(); ++state) {
    if (reached[state]) states.push_back(state);
  }
  for (std::size_t next = 0; next < states.size(); ++next) {
    for (Index state = 0; state < start.size(); ++state) {
      if (reached[state] || links(states[next], state) == 0) continue;
      reached[state] = true;
      states.push_back(state);
    }
  }
  std::ranges::sort(states);
  return states;
}

/// The paths by the states that they pass through, since a mode that lasts may spare some of them.
auto paths_by_states(const StateSpace& system, std::vector<PathResponse>& paths) {
  const Matrix moves = system.A.transpose();
  std::vector<std::vector<Index>> driven;
  std::vector<std::vector<Index>> seen;
  for (const auto& column : system.B.colwise()) driven.push_back(linked_states(moves, column));
  for (const auto& row : system.C.rowwise())
    seen.push_back(linked_states(system.A, row.transpose()));
  std::map<std::vector<Index>, std::vector<PathResponse*>> groups;
  for (PathResponse& path : paths) {
    std::vector<Index> between;
    std::ranges::set_intersection(driven[path.input], seen[path.output],
                                  std::back_inserter(between));
    groups[between].push_back(&path);
  }
  return groups;
}

}  // namespace

std::string_view to_string(ResponseShape shape) {
  constexpr std::array<std::string_view, 5> kNames{"settles", "overshoots", "oscillates",
                                                   "integrates", "unstable"};
  return kNames[static_cast<int>(shape)];
}

std::vector<PathResponse> path_responses(const Model& model) {
  require_valid(model);
  std::vector<PathResponse> paths;
  for (Index output = 0; output < std::ssize(model.states); ++output) {
    for (Index input = 0; input < std::ssize(model.inputs); ++input) {
      paths.push_back({output, input, ResponseShape::kSettles, NAN, NAN, NAN});
    }
  }
  if (paths.empty()) return paths;
  Model undelayed = model;
  std::ranges::fill(undelayed.structure.delay, 0);
  const StateSpace system = state_space(undelayed);
  if (lasting_shape(poles(model)) == ResponseShape::kSettles) {
    std::vector<Index> states(system.A.rows());
    std::iota(states.begin(), states.end(), 0);
    std::vector<PathResponse*> all;
    for (PathResponse& path : paths) all.push_back(&path);
    describe_paths(system, states, all);
  } else {
    for (const auto& [states, group] : paths_by_states(system, paths)) {
      describe_paths(system, states, group);
    }
  }
  const double sample_time = model.clock.sample_time.value_or(1);
  for (PathResponse& path : paths) {
    path.time_constant *= sample_time;
    path.dead_time += static_cast<double>(model.structure.delay[path.input]);
    path.dead_time *= sample_time;
  }
  return paths;
}

}  // namespace robsid
