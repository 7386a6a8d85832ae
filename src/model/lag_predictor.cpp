#include "model/lag_predictor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/ordered_product.hpp"
#include "core/regressors.hpp"
#include "core/require.hpp"
#include "kernels/vector_map.hpp"
#include "model/equilibrium.hpp"
#include "model/lags_ahead.hpp"
#include "robsid/predict.hpp"

namespace robsid {
namespace {

bool any_missing(const auto& values) { return std::isnan((values * 0).sum()); }

/// The newest row of a stream, and up to `history` before it.
class RecentRows {
 public:
  RecentRows(Index history, Index cols)
      : rows_(std::bit_ceil(static_cast<std::size_t>(history + 1)), cols) {
    rows_.setZero();
  }

  void clear() { count_ = 0; }
  void add(Row row) {
    ++count_;
    std::ranges::copy(row, at(0));
  }
  [[nodiscard]] Index count() const { return count_; }
  double* at(Index back) { return &rows_((count_ - 1 - back) & (rows_.rows() - 1), 0); }

 private:
  Matrix rows_;
  Index count_ = 0;
};

/// After a missing value that it needs, it starts again from the readings.
class LagRun final : public FreeRun {
 public:
  /// `first` has the outputs at the first row, if they are given.
  LagRun(const Model& model, OrderedProduct& respond, RecentRows past, Vector first = {})
      : history_(history(model.structure)),
        respond_(&respond),
        regressors_(model),
        read_(std::move(past)),
        path_(model.structure.lags, model.A.rows()),
        given_(first.size() > 0),
        outputs_(given_ ? std::move(first) : Vector(model.A.rows())) {}

  const Vector& next(Row row) override {
    read_.add(row);
    if (std::exchange(given_, false) || predict()) {
      path_.add({outputs_.data(), static_cast<std::size_t>(outputs_.size())});
    } else {
      path_.clear();
      outputs_.setConstant(NAN);
    }
    return outputs_;
  }

 private:
  bool predict() {
    if (read_.count() <= history_) return false;
    const Vector& regressors = regressors_.gather([&](Tap tap) {
      const bool predicted = tap.column < outputs_.size() && tap.back <= path_.count();
      return predicted ? path_.at(tap.back - 1) : read_.at(tap.back);
    });
    if (!std::isfinite(regressors.sum())) return false;
    outputs_ = (*respond_)(regressors).cwiseMin(kDiverged).cwiseMax(-kDiverged);
    return true;
  }

  Index history_;
  OrderedProduct* respond_;
  StepRegressors regressors_;
  RecentRows read_;
  RecentRows path_;
  bool given_;
  Vector outputs_;
};

class LagPredictor final : public Predictor {
 public:
  explicit LagPredictor(const Model& model)
      : model_{.A = model.A,
               .B = model.B,
               .offset = model.offset,
               .inputs = model.inputs,
               .structure = model.structure,
               .D = model.D},
        history_(history(model.structure)),
        columns_(model.A.rows() + std::ssize(model.inputs)),
        predict_(coefficients(model)),
        past_(history_, columns_),
        regressors_(model),
        innovation_(Vector::Zero(model.A.rows())) {}

  void reset() override { past_.clear(); }

  bool push(Row row) override {
    complete_ = any_missing(Eigen::Map<const Vector>(row.data(), columns_)) ? 0 : complete_ + 1;
    past_.add(row);
    if (past_.count() <= history_) return false;
    const Vector& regressors = regressors_.gather([&](Tap tap) { return past_.at(tap.back); });
    const Eigen::Map<const Vector> outputs(row.data(), innovation_.size());
    if (complete_ <= history_ && (any_missing(regressors) || any_missing(outputs))) return false;
    innovation_ = outputs - predict_(regressors.data());
    return true;
  }

  [[nodiscard]] const Vector& innovation() const override { return innovation_; }
  [[nodiscard]] const Vector& standardised() const override { return innovation_; }
  [[nodiscard]] const Vector& regressors() const override { return regressors_.values(); }

  [[nodiscard]] bool screens_readings() const override { return false; }
  [[nodiscard]] bool settled() const override { return past_.count() >= history_; }
  [[nodiscard]] std::optional<Index> memory() const override { return history_; }
  [[nodiscard]] Index warm_up() const override { return history_; }

  std::unique_ptr<FreeRun> run_on() override { return run(past_); }

  std::unique_ptr<FreeRun> run_from_readings(const Signals& /*log*/, Range /*rows*/) override {
    return run({history_, columns_});
  }

  std::unique_ptr<FreeRun> run_from_state(const Vector& state,
                                          const Vector& inputs_before) override {
    const Index n = innovation_.size();
    require(state.size() == 0 || state.size() == n || state.size() == model_.A.cols(),
            "the state has {} entries, but needs the {} outputs, or those of each of {} lags",
            state.size(), n, model_.structure.lags);
    const Vector known = state.size() > 0 ? state : rest(inputs_before);
    RecentRows past(history_, columns_);
    Vector row(columns_);
    row.tail(inputs_before.size()) = inputs_before;
    for (Index back = history_; back > 0; --back) {
      row.head(n) = known.segment(std::min(back * n, known.size() - n), n);
      past.add({row.data(), static_cast<std::size_t>(columns_)});
    }
    return run(std::move(past), state.head(std::min(n, state.size())));
  }

  Signals predict_ahead(const Dataset& log, const std::vector<Range>& steps, Index horizon,
                        Context& context) override {
    return lags_ahead(model_, log.signals, steps, horizon, context);
  }

 private:
  std::unique_ptr<FreeRun> run(RecentRows past, Vector first = {}) {
    if (!respond_) respond_.emplace(coefficients(model_));
    return std::make_unique<LagRun>(model_, *respond_, std::move(past), std::move(first));
  }

  Vector rest(const Vector& inputs) {
    const Index n = innovation_.size();
    Matrix all_lags = Matrix::Zero(n, n);
    for (Index lag = 0; lag < model_.structure.lags; ++lag) {
      all_lags += model_.A.middleCols(lag * n, n);
    }
    StepRegressors held(model_);
    Vector row = Vector::Zero(columns_);
    row.tail(inputs.size()) = inputs;
    held.gather([&](Tap) { return row.data(); });
    return equilibrium(all_lags, predict_(held.values().data()));
  }

  Model model_;  // its dynamics alone
  Index history_;
  Index columns_;
  VectorMap predict_;
  std::optional<OrderedProduct> respond_;  // for free runs, which carry every rounding on
  RecentRows past_;
  Index complete_ = 0;  // rows since the last missing value
  StepRegressors regressors_;
  Vector innovation_;
};

}  // namespace

std::unique_ptr<Predictor> make_lag_predictor(const Model& model) {
  return std::make_unique<LagPredictor>(model);
}

}  // namespace robsid
