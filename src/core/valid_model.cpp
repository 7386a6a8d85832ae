#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/require.hpp"
#include "robsid/limits.hpp"
#include "robsid/model.hpp"

namespace robsid {
namespace {

void require_coefficients(MatrixView matrix, std::string_view name, Index rows, Index cols) {
  require(matrix.rows == rows && matrix.cols == cols,
          "{} is {} by {}, but the model's names and lags make it {} by {}", name, matrix.rows,
          matrix.cols, rows, cols);
  for (Index row = 0; row < rows; ++row) {
    for (Index col = 0; col < cols; ++col) {
      require(std::isfinite(matrix(row, col)), "{} holds {} in row {}, but must be finite", name,
              matrix(row, col), row + 1);
    }
  }
}

void require_valid_structure(const Structure& structure, Index inputs) {
  require(std::min(structure.lags, structure.input_lags) >= 1 &&
              std::max(structure.lags, structure.input_lags) <= kMaxLags,
          "lags is {} and input_lags is {}, but both must be from 1 to {}", structure.lags,
          structure.input_lags, kMaxLags);
  require(std::ssize(structure.delay) == inputs, "delay has {} entries, but there are {} inputs",
          structure.delay.size(), inputs);
  for (const Index delay : structure.delay) {
    require(delay >= 0 && delay <= kMaxDelay, "a delay is {}, but must be from 0 to {}", delay,
            kMaxDelay);
  }
}

void require_valid_detector(const Detector& detector, const Model& model) {
  const Index n = model.A.rows();
  const Index p = model.A.cols() + model.B.cols() + (model.structure.offset ? 1 : 0);
  require_false_alarm_rate(detector.false_alarm_rate);
  require_coefficients(detector.noise, "the detector's noise", n, 1);
  require_coefficients(detector.whiten, "the detector's whiten", n, n);
  require_coefficients(detector.centre, "the detector's centre", p, 1);
  require_coefficients(detector.leverage, "the detector's leverage", detector.leverage.rows(), p);
  require_coefficients(detector.drift, "the detector's drift", n, n);
  require(detector.window >= 1 && detector.window <= kMaxLags,
          "the detector's window is {}, but must be from 1 to {}", detector.window, kMaxLags);
  for (const auto [base, slope] : {detector.spike_tail, detector.drift_tail}) {
    require(std::isfinite(base + slope) && slope > 0 &&
                base - slope * std::log(kMaxFalseAlarmRate / 2) > 0,
            "a tail of the detector has base {} and slope {}, which give no positive limit", base,
            slope);
  }
  for (const ConstantColumn& constant : detector.constants) {
    require(constant.column >= 0 && constant.column < n + std::ssize(model.inputs),
            "the detector holds column {} constant, but there is no such column", constant.column);
  }
}

}  // namespace

void require_false_alarm_rate(double rate) {
  require(rate > 0 && rate <= kMaxFalseAlarmRate,
          "the false-alarm rate is {}, but must be above 0 and at most {}", rate,
          kMaxFalseAlarmRate);
}

void require_valid(const Model& model) {
  const Index states = std::ssize(model.states);
  const Index inputs = std::ssize(model.inputs);
  require(states > 0, "the model names no states; at least one is needed");
  require_distinct_names(model.states, model.inputs);
  require_valid_structure(model.structure, inputs);
  require_coefficients(model.A, "A", states, states * model.structure.lags);
  require_coefficients(model.B, "B", states, inputs * model.structure.input_lags);
  require_coefficients(model.offset, "offset", states, 1);
  require(model.structure.offset || model.offset.isZero(0),
          "the model is said to have no offset, but its offset is not zero");
  const double sample_time = model.clock.sample_time.value_or(1);
  require(std::isfinite(sample_time) && sample_time > 0,
          "the sample time is {}, but must be positive", sample_time);
  if (model.detector) require_valid_detector(*model.detector, model);
}

Model make_model(const Matrix& a, const Matrix& b, const ModelOptions& options) {
  const Index states = a.rows();
  require(states > 0 && a.cols() > 0 && a.cols() % states == 0,
          "A is {} by {}, but must be square, or a square block per lag", states, a.cols());
  const Index lags = a.cols() / states;
  const Index named = std::ssize(options.inputs);
  const Index input_lags = options.input_lags.value_or(named > 0 ? b.cols() / named : lags);
  require(input_lags > 0 && b.cols() % input_lags == 0,
          "B has {} columns, but needs one for each input and each of {} input lags", b.cols(),
          std::max<Index>(input_lags, 1));
  const Index inputs = b.cols() / input_lags;
  Model model{.A = a,
              .B = inputs > 0 ? b : Matrix(states, 0),
              .offset = options.offset.size() > 0 ? options.offset : Vector::Zero(states),
              .states = column_names(options.states, states, "states", 'x'),
              .inputs = column_names(options.inputs, inputs, "inputs", 'u'),
              .structure = {lags, input_lags, options.delay, options.offset.size() > 0},
              .clock = {.sample_time = options.sample_time}};
  std::vector<Index>& delay = model.structure.delay;
  if (delay.size() <= 1) delay.resize(inputs, delay.empty() ? 0 : Index{delay[0]});
  require_valid(model);
  return model;
}

}  // namespace robsid
