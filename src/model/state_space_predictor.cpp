#include "model/state_space_predictor.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/ordered_product.hpp"
#include "core/require.hpp"
#include "core/steps.hpp"
#include "model/equilibrium.hpp"
#include "model/initial_state.hpp"
#include "model/log_follower.hpp"
#include "model/prediction_table.hpp"
#include "model/robust_filter.hpp"
#include "robsid/predict.hpp"

namespace robsid {
namespace {

class StateRun final : public FreeRun {
 public:
  StateRun(OrderedProduct& system, DelayLine inputs, const Vector& state, Index outputs)
      : system_(&system),
        inputs_(std::move(inputs)),
        order_(state.size()),
        stacked_(order_ + inputs_.drive().size()),
        outputs_(Vector::Constant(outputs, NAN)) {
    stacked_.head(order_) = state;
  }

  const Vector& next(Row row) override {
    // Far beyond any output that has not diverged, whatever its noise.
    constexpr double kVastState = 1e220;
    if (!inputs_.push(row.data() + outputs_.size())) return outputs_;
    stacked_.tail(inputs_.drive().size()) = inputs_.drive();
    const auto result = (*system_)(stacked_);
    for (Index k = 0; k < outputs_.size(); ++k) {
      outputs_[k] = std::clamp(result[k], -kDiverged, kDiverged);
    }
    for (Index k = 0; k < order_; ++k) {
      stacked_[k] = std::clamp(result[outputs_.size() + k], -kVastState, kVastState);
    }
    return outputs_;
  }

 private:
  OrderedProduct* system_;
  DelayLine inputs_;
  Index order_;
  Vector stacked_;
  Vector outputs_;
};

/// Takes [s[t]; w[t]; ...; w[t + horizon - 1]] to the outputs at the last of those rows.
Matrix ahead_gains(const NormalForm& form, Index horizon, Context& context) {
  const Index drives = form.B.cols();
  Matrix gains(form.outputs(), form.order() + horizon * drives);
  gains.rightCols(drives) = form.D;
  Matrix effect = form.C;
  for (Index row = horizon - 2; row >= 0; --row) {
    context.poll();
    gains.middleCols(form.order() + row * drives, drives) = times(effect, form.B);
    effect = times(effect, form.A).cwiseMin(kDiverged).cwiseMax(-kDiverged);
  }
  gains.leftCols(form.order()) = effect;
  return gains;
}

class StateSpacePredictor final : public Predictor {
 public:
  explicit StateSpacePredictor(const Model& model)
      : form_(model),
        history_(history(model.structure)),
        system_(form_.system()),
        filter_(form_),
        inputs_(model.structure.delay),
        dynamics_(model.A),
        forcing_(form_.order(), form_.B.cols()) {
    if (model.B.size() > 0) forcing_.leftCols(model.B.cols()) = model.B;
    forcing_.rightCols(1) = model.offset;
  }
  StateSpacePredictor(const StateSpacePredictor&) = delete;
  StateSpacePredictor& operator=(const StateSpacePredictor&) = delete;

  void reset() override {
    filter_.reset();
    inputs_.reset();
  }

  bool push(Row row) override {
    if (!inputs_.push(row.data() + form_.outputs())) return false;
    if (!filter_.push(row.data(), inputs_) || inputs_.count() <= history_) return false;
    if (!filter_.was_steady()) standardised_ = form_.root.lazyProduct(filter_.comparison().white);
    return true;
  }

  [[nodiscard]] const Vector& innovation() const override {
    return filter_.comparison().innovation;
  }
  [[nodiscard]] const Vector& standardised() const override {
    return filter_.was_steady() || standardised_.size() == 0 ? innovation() : standardised_;
  }
  [[nodiscard]] const Vector& regressors() const override { return none_; }

  [[nodiscard]] bool screens_readings() const override { return true; }
  [[nodiscard]] bool settled() const override {
    return filter_.settled() && inputs_.count() >= history_;
  }
  [[nodiscard]] std::optional<Index> memory() const override { return {}; }
  [[nodiscard]] Index warm_up() const override { return history_ + kSettlingRows; }

  std::unique_ptr<FreeRun> run_on() override {
    return run(inputs_, filter_.started() ? filter_.state() : Vector::Constant(form_.order(), NAN));
  }

  std::unique_ptr<FreeRun> run_from_readings(const Signals& log, Range rows) override {
    DelayLine inputs = inputs_;
    inputs.reset();
    return run(inputs, initial_state(form_, inputs, log, rows));
  }

  std::unique_ptr<FreeRun> run_from_state(const Vector& state,
                                          const Vector& inputs_before) override {
    require(state.size() == 0 || state.size() == form_.order(),
            "the state has {} entries, but the model has {} states", state.size(), form_.order());
    DelayLine inputs = inputs_;
    inputs.hold(inputs_before);
    const Vector own =
        state.size() > 0 ? state : equilibrium(dynamics_, forcing_.lazyProduct(inputs.drive()));
    return run(inputs, form_.from_model.lazyProduct(own));
  }

  Signals predict_ahead(const Dataset& log, const std::vector<Range>& steps, Index horizon,
                        Context& context) override {
    const Index n = form_.order();
    const Index drives = form_.B.cols();
    PredictionTable table(log.signals.view().rows, form_.outputs());
    VectorMap predict(ahead_gains(form_, horizon, context));
    Matrix states(horizon, n);  // a ring of those that predictions start from
    Vector stacked = Vector::Zero(n + horizon * drives);
    Vector outputs(form_.outputs());
    LogFollower follower(*this, log);
    for (const Range& stretch : steps) {
      const Index first = follower.settle(stretch);
      for (Index row = first; row < stretch.end; ++row) {
        if (row % 256 == 0) context.poll();
        states.row(row % horizon).setConstant(NAN);
        if (filter_.started()) states.row(row % horizon) = filter_.state();
        follower.advance();
        std::copy(stacked.begin() + n + drives, stacked.end(), stacked.begin() + n);
        stacked.tail(drives) = inputs_.drive();
        if (row - first + 1 < horizon) continue;
        stacked.head(n) = states.row((row + 1) % horizon);
        outputs = predict(stacked.data());
        for (double& value : outputs) value = std::clamp(value, -kDiverged, kDiverged);
        table.write(row, outputs);
      }
    }
    return table.finish(context.threads());
  }

 private:
  std::unique_ptr<FreeRun> run(const DelayLine& inputs, const Vector& state) {
    return std::make_unique<StateRun>(system_, inputs, state, form_.outputs());
  }

  NormalForm form_;
  Index history_;
  OrderedProduct system_;
  RobustFilter filter_;
  DelayLine inputs_;
  // The model's own A and [B offset], where a zero is exact.
  Matrix dynamics_;
  Matrix forcing_;
  Vector standardised_;
  Vector none_;
};

}  // namespace

std::unique_ptr<Predictor> make_state_space_predictor(const Model& model) {
  return std::make_unique<StateSpacePredictor>(model);
}

}  // namespace robsid
