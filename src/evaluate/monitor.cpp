#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/require.hpp"
#include "evaluate/alarm_limits.hpp"
#include "evaluate/drift_window.hpp"
#include "evaluate/involvement.hpp"
#include "kernels/vector_map.hpp"
#include "model/predictor.hpp"
#include "robsid/score.hpp"

namespace robsid {
namespace {

constexpr double kMovedConstantScore = 10;
constexpr double kVastStep = 1e100;

const Detector& checked_detector(const Model& model) {
  require(model.detector.has_value(),
          "the model has no alarm limits, since it was not fitted to a log; in C++, a fit by a "
          "method other than auto gets them from assess()");
  require_valid(model);
  return *model.detector;
}

}  // namespace

class Monitor::Engine {
 public:
  Engine(const Model& model, std::optional<double> false_alarm_rate)
      : detector_(checked_detector(model)),
        names_(model.states),
        predictor_(make_predictor(model)),
        whiten_(detector_.whiten),
        leverage_(detector_.leverage),
        drift_(detector_.drift),
        centred_(detector_.centre.size()),
        step_(outputs() + detector_.leverage.rows()),
        window_(detector_.window, outputs(), detector_.leverage.rows()) {
    names_.insert(names_.end(), model.inputs.begin(), model.inputs.end());
    const double rate = false_alarm_rate.value_or(detector_.false_alarm_rate);
    require_false_alarm_rate(rate);
    spike_limit_ = limit_at(detector_.spike_tail, rate);
    drift_limit_ = limit_at(detector_.drift_tail, rate);
    cap_ = limit_at(detector_.spike_tail, kFalseAlarmRate);
  }

  std::optional<StepScore> push(std::span<const double> row) {
    require(row.size() == names_.size(), "a row has {} values, but the model has {} columns",
            row.size(), names_.size());
    if (!predictor_->push(row)) return {};
    test(row);
    return last_;
  }

  void skip_gap() { predictor_->reset(); }
  void forget_steps() { window_.clear(); }
  [[nodiscard]] const Vector& disturbance() const { return predictor_->innovation(); }

  [[nodiscard]] std::vector<std::string> channels() const {
    std::vector<std::string> found;
    for (const Index column : moved_) found.push_back(names_[column]);
    if (!found.empty()) return found;
    Vector miss = predictor_->standardised();
    if (last_.drift > last_.spike) {
      miss = invert_lower(detector_.whiten).lazyProduct(window_.residual_sum());
    }
    return most_involved(miss.cwiseQuotient(detector_.noise).cwiseAbs2(), names_);
  }

 private:
  [[nodiscard]] Index outputs() const { return detector_.noise.size(); }

  void test(std::span<const double> row) {
    centred_ = predictor_->regressors() - detector_.centre;
    step_.head(outputs()) = whiten_(predictor_->standardised().data());
    step_.tail(detector_.leverage.rows()) = leverage_(centred_.data());
    if (!(step_.squaredNorm() < kVastStep * kVastStep)) shrink_step();
    last_.spike = window_.push(step_, cap_) / spike_limit_;
    last_.drift =
        window_.weight() * drift_(window_.residual_sum().data()).squaredNorm() / drift_limit_;
    moved_.clear();
    for (const auto& [column, value] : detector_.constants) {
      if (std::isfinite(row[column]) && row[column] != value) moved_.push_back(column);
    }
    last_.score = std::max({last_.spike, last_.drift, moved_.empty() ? 0 : kMovedConstantScore});
  }

  /// Keeps the squares finite. The miss and the leverage shrink alike, so that the one does not
  /// come to excuse the other; a step that has overflowed is all miss.
  void shrink_step() {
    if (step_.allFinite()) {
      step_ *= kVastStep / step_.cwiseAbs().maxCoeff();
    } else {
      step_.setZero().head(outputs()).setConstant(kVastStep);
    }
  }

  Detector detector_;
  std::vector<std::string> names_;
  std::unique_ptr<Predictor> predictor_;
  VectorMap whiten_;
  VectorMap leverage_;
  VectorMap drift_;
  double spike_limit_ = 0;
  double drift_limit_ = 0;
  double cap_ = 0;

  Vector centred_;
  Vector step_;
  DriftWindow window_;
  std::vector<Index> moved_;
  StepScore last_;
};

Monitor::Monitor(const Model& model, std::optional<double> false_alarm_rate)
    : engine_(std::make_unique<Engine>(model, false_alarm_rate)) {}
Monitor::Monitor(Monitor&&) noexcept = default;
Monitor& Monitor::operator=(Monitor&&) noexcept = default;
Monitor::~Monitor() = default;

std::optional<StepScore> Monitor::push(std::span<const double> row) { return engine_->push(row); }
void Monitor::skip_gap() { engine_->skip_gap(); }
void Monitor::restart() {
  engine_->skip_gap();
  engine_->forget_steps();
}
const Vector& Monitor::disturbance() const { return engine_->disturbance(); }
std::vector<std::string> Monitor::channels() const { return engine_->channels(); }

}  // namespace robsid
