#include "robsid/simulate.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <memory>

#include "core/buffer.hpp"
#include "core/context.hpp"
#include "core/ordered_product.hpp"
#include "core/require.hpp"
#include "core/steps.hpp"
#include "robsid/limits.hpp"
#include "simulate/attack_times.hpp"
#include "simulate/random.hpp"

namespace robsid {
namespace {

constexpr std::array<std::string_view, 5> kAttackNames{"gaussian", "one-sided", "feedback", "burst",
                                                       "sensor"};

void require_simulation_options(const Model& model, const SimulateOptions& options) {
  const Index most_steps =
      kMaxSimulatedValues / (std::ssize(model.states) + std::ssize(model.inputs));
  require(options.steps >= 1 && options.steps <= most_steps,
          "steps is {}, but must be from 1 to {} for this model", options.steps, most_steps);
  require(options.share >= 0 && options.share <= 1, "share is {}, but must be from 0 to 1",
          options.share);
  const Index attacks = options.attacks.value_or(0);
  require(attacks >= 0 && attacks <= options.steps, "attacks is {}, but there are {} steps",
          attacks, options.steps);
  for (const auto& [name, value] : {std::pair{"size", options.size},
                                    {"noise", options.noise},
                                    {"input_size", options.input_size}}) {
    require(std::isfinite(value) && value >= 0, "{} is {}, but must be finite and not negative",
            name, value);
  }
  require(options.burst_length.value_or(1) >= 1, "burst_length must be at least 1");
  require(!options.burst_length || options.attack == Attack::kBurst,
          "burst_length is given, but the attack is {}, not burst", to_string(options.attack));
  if (options.feedback.size() == 0) return;
  require(options.attack == Attack::kFeedback, "feedback is given, but the attack is {}",
          to_string(options.attack));
  const Index gains = model.A.cols() + model.B.cols();
  require(options.feedback.rows() == model.A.rows() && options.feedback.cols() == gains &&
              options.feedback.allFinite(),
          "feedback is {} by {}, but must be finite and shaped as [A B]: {} by {}",
          options.feedback.rows(), options.feedback.cols(), model.A.rows(), gains);
}

/// Draws the push of one attacked step after another.
class Attacker {
 public:
  Attacker(const Model& model, const SimulateOptions& options)
      : attack_(options.attack),
        size_(options.size),
        random_(options.seed, RandomStream::kAttacks),
        feedback_(feedback_gains(model, options)),
        push_(Vector::Zero(model.A.rows())) {}

  const Vector& push(const Vector& regressors, bool follows_attack) {
    if (attack_ == Attack::kFeedback) return push_ = feedback_(regressors);
    if (attack_ == Attack::kSensor || (attack_ == Attack::kBurst && follows_attack)) return push_;
    for (double& entry : push_) entry = size_ * random_.gaussian();
    if (attack_ == Attack::kOneSided) push_ = push_.cwiseAbs();
    return push_;
  }

  void falsify(const Mask& attacked, double* table) {
    for (Index row = 0; row < attacked.size(); ++row) {
      if (!attacked[row]) continue;
      const Index state = random_.below(push_.size());
      table[state * attacked.size() + row] += size_ * random_.gaussian();
    }
  }

 private:
  Attack attack_;
  double size_;
  Random random_;
  OrderedProduct feedback_;
  Vector push_;
};

/// Fills `rows` of `columns` in a table with `stride` rows, row by row.
void draw_gaussian(Random random, double size, Index rows, Range columns, double* table,
                   Index stride) {
  for (Index row = 0; row < rows; ++row) {
    for (Index col = columns.begin; col < columns.end; ++col) {
      table[col * stride + row] = size * random.gaussian();
    }
  }
}

/// Fills in the states of `table` after the first rows, and the disturbances.
void run_plant(const SimulateOptions& options, Simulation& simulation, double* table) {
  const Model& model = simulation.truth;
  const Index states = model.A.rows();
  const Index rows = simulation.attacked.size();
  const std::vector<Tap> taps = regressor_taps(model.structure, states, std::ssize(model.inputs));
  const Matrix gains = coefficients(model).leftCols(std::ssize(taps));
  OrderedProduct respond(gains);
  Attacker attacker(model, options);
  Random noise(options.seed, RandomStream::kNoise);
  Context context(1, options.progress);
  Vector regressors(taps.size());
  for (Index row = rows - options.steps; row < rows; ++row) {
    if (row % 256 == 0) {
      context.report("simulating", static_cast<double>(row) / static_cast<double>(rows));
    }
    for (Index tap = 0; tap < regressors.size(); ++tap) {
      regressors[tap] = table[taps[tap].column * rows + row - taps[tap].back];
    }
    auto disturbance = simulation.disturbances.row(row);
    for (double& entry : disturbance)
      entry = options.noise > 0 ? options.noise * noise.gaussian() : 0;
    if (simulation.attacked[row]) {
      disturbance += attacker.push(regressors, simulation.attacked[row - 1]).transpose();
    }
    const auto response = respond(regressors);
    for (Index state = 0; state < states; ++state) {
      const double next = response[state] + model.offset[state] + disturbance[state];
      if (!std::isfinite(next)) {
        refuse("{} overflows at row {}; is the plant unstable?", model.states[state], row + 1);
      }
      table[state * rows + row] = next;
    }
  }
  if (options.attack == Attack::kSensor) attacker.falsify(simulation.attacked, table);
}

/// Time from zero, as plain numbers, if the sample time is known.
Timeline regular_timeline(const Clock& clock, Index rows) {
  if (!clock.sample_time) return {};
  const auto fill = [step = *clock.sample_time](Range tile, double* stamps, Index /*stride*/) {
    for (Index row = tile.begin; row < tile.end; ++row) {
      stamps[row] = static_cast<double>(row) * step;
    }
  };
  return {.clock = {.column = clock.column.empty() ? "time" : clock.column,
                    .format = "number",
                    .sample_time = clock.sample_time},
          .stamps = {.values = Signals(rows, 1, fill, 1)}};
}

}  // namespace

std::string_view to_string(Attack attack) { return kAttackNames[static_cast<int>(attack)]; }

Attack parse_attack(std::string_view name) {
  for (std::size_t index = 0; index < kAttackNames.size(); ++index) {
    if (kAttackNames[index] == name) return static_cast<Attack>(index);
  }
  refuse("attack is \"{}\", but must be gaussian, one-sided, feedback, burst or sensor", name);
}

Matrix feedback_gains(const Model& model, const SimulateOptions& options) {
  if (options.feedback.size() > 0) return options.feedback;
  return -1.5 * coefficients(model).leftCols(model.A.cols() + model.B.cols());
}

Simulation simulate(const Model& model, const SimulateOptions& options) {
  require_valid(model);
  require_simulation_options(model, options);
  const Index states = std::ssize(model.states);
  const Index columns = states + std::ssize(model.inputs);
  const Index first = history(model.structure);
  const Index rows = first + options.steps;

  Simulation simulation{.dataset = {.states = model.states,
                                    .inputs = model.inputs,
                                    .runs = {{0, rows}},
                                    .time = regular_timeline(model.clock, rows)},
                        .truth = model,
                        .attacked = Mask::Constant(rows, false),
                        .disturbances = Matrix(rows, states)};
  simulation.truth.clock = simulation.dataset.time.clock;
  simulation.attacked.tail(options.steps) = attack_times(options);
  simulation.disturbances.topRows(first).setConstant(std::numeric_limits<double>::quiet_NaN());

  const auto buffer = std::make_shared<Buffer>(rows * columns);
  double* table = buffer->data();
  draw_gaussian({options.seed, RandomStream::kStart}, 1, first, {0, states}, table, rows);
  draw_gaussian({options.seed, RandomStream::kInputs}, options.input_size, rows, {states, columns},
                table, rows);
  run_plant(options, simulation, table);
  simulation.dataset.signals = Signals({buffer, table}, rows, columns, rows, 1);
  return simulation;
}

}  // namespace robsid
