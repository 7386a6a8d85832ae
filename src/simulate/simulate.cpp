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
#include "core/valid_model.hpp"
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
        feedback_(attack_ == Attack::kFeedback ? feedback_gains(model, options) : Matrix()),
        push_(Vector::Zero(std::ssize(model.states))) {}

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

/// The outputs at one row after another, in a table with a column of `rows` values per signal.
class LagPlant {
 public:
  LagPlant(const Model& model, const double* table, Index rows)
      : offset_(model.offset),
        table_(table),
        rows_(rows),
        taps_(regressor_taps(model.structure, model.A.rows(), std::ssize(model.inputs))),
        respond_(coefficients(model).leftCols(std::ssize(taps_))),
        regressors_(taps_.size()) {}

  /// The outputs at `row` without a disturbance.
  const Vector& expect(Index row) {
    for (Index tap = 0; tap < regressors_.size(); ++tap) {
      regressors_[tap] = table_[taps_[tap].column * rows_ + row - taps_[tap].back];
    }
    return outputs_ = respond_(regressors_) + offset_;
  }
  [[nodiscard]] const Vector& regressors() const { return regressors_; }
  void advance(const Vector& /*disturbance*/) {}

 private:
  Vector offset_;
  const double* table_;
  Index rows_;
  std::vector<Tap> taps_;
  OrderedProduct respond_;
  Vector regressors_;
  Vector outputs_;
};

Matrix side_by_side(const Matrix& first, const Matrix& second, const Matrix& third) {
  Matrix joined(first.rows(), first.cols() + second.cols() + third.cols());
  joined.leftCols(first.cols()) = first;
  if (second.size() > 0) joined.middleCols(first.cols(), second.cols()) = second;
  if (third.size() > 0) joined.rightCols(third.cols()) = third;
  return joined;
}

/// The same in state space, where the disturbance is the innovation e. It keeps [s v e].
class StateSpacePlant {
 public:
  StateSpacePlant(const Model& model, const double* table, Index rows, Random start)
      : model_(model),
        inputs_(table + std::ssize(model.states) * rows),
        rows_(rows),
        move_(side_by_side(model.A, model.B, model.K)),
        read_(side_by_side(model.C, model.structure.direct ? model.D : Matrix(), {})),
        values_(Vector::Zero(model.A.cols() + model.B.cols() + model.K.cols())) {
    for (double& state : values_.head(model.A.cols())) state = start.gaussian();
  }

  const Vector& expect(Index row) {
    for (Index input = 0; input < model_.B.cols(); ++input) {
      const Index past = row - model_.structure.delay[input];
      values_[model_.A.cols() + input] = past < 0 ? 0 : inputs_[input * rows_ + past];
    }
    return outputs_ = read_(values_) + model_.output_offset;
  }
  [[nodiscard]] const Vector& regressors() const { return values_; }
  void advance(const Vector& disturbance) {
    values_.tail(disturbance.size()) = disturbance;
    values_.head(model_.A.cols()) = move_(values_) + model_.offset;
  }

 private:
  const Model& model_;
  const double* inputs_;
  Index rows_;
  OrderedProduct move_;
  OrderedProduct read_;
  Vector values_;
  Vector outputs_;
};

/// Fills in the outputs of `table` from the row `first`, and the disturbances of the steps.
template <class Plant>
void run_plant(Plant plant, Index first, const SimulateOptions& options, Simulation& simulation,
               double* table) {
  const std::vector<std::string>& names = simulation.truth.states;
  const Index rows = simulation.attacked.size();
  Attacker attacker(simulation.truth, options);
  Random noise(options.seed, RandomStream::kNoise);
  Context context(1, options.progress);
  Vector disturbance = Vector::Zero(std::ssize(names));
  for (Index row = first; row < rows; ++row) {
    if (row % 256 == 0) {
      context.report("simulating", static_cast<double>(row) / static_cast<double>(rows));
    }
    const Vector& expected = plant.expect(row);
    if (row >= rows - options.steps) {
      for (double& entry : disturbance)
        entry = options.noise > 0 ? options.noise * noise.gaussian() : 0;
      if (simulation.attacked[row]) {
        disturbance += attacker.push(plant.regressors(), simulation.attacked[row - 1]);
      }
      simulation.disturbances.row(row) = disturbance;
    }
    for (Index output = 0; output < expected.size(); ++output) {
      const double next = expected[output] + disturbance[output];
      if (!std::isfinite(next)) {
        refuse("{} overflows at row {}; is the plant unstable?", names[output], row + 1);
      }
      table[output * rows + row] = next;
    }
    plant.advance(disturbance);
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
  require_lags_only(model.structure, "a feedback attack");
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
  draw_gaussian({options.seed, RandomStream::kInputs}, options.input_size, rows, {states, columns},
                table, rows);
  const Random start(options.seed, RandomStream::kStart);
  if (model.structure.kind() == ModelKind::kLags) {
    draw_gaussian(start, 1, first, {0, states}, table, rows);
    run_plant(LagPlant(model, table, rows), first, options, simulation, table);
  } else {
    run_plant(StateSpacePlant(model, table, rows, start), 0, options, simulation, table);
  }
  simulation.dataset.signals = Signals({buffer, table}, rows, columns, rows, 1);
  return simulation;
}

}  // namespace robsid
