#include "core/valid_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/require.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

void require_coefficients(MatrixView matrix, std::string_view name, Index rows, Index cols) {
  require(matrix.rows == rows && matrix.cols == cols,
          "{} is {} by {}, but the model's names and structure make it {} by {}", name, matrix.rows,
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
  require(structure.order >= 0 && structure.order <= kMaxOrder,
          "the order is {}, but must be from 1 to {}, or 0 for a model with lags", structure.order,
          kMaxOrder);
  require(structure.order == 0 || (structure.lags == 1 && structure.input_lags == 1),
          "lags is {} and input_lags is {}, but a state-space model has 1 of each", structure.lags,
          structure.input_lags);
  require(std::ssize(structure.delay) == inputs, "delay has {} entries, but there are {} inputs",
          structure.delay.size(), inputs);
  for (const Index delay : structure.delay) {
    require(delay >= 0 && delay <= kMaxDelay, "a delay is {}, but must be from 0 to {}", delay,
            kMaxDelay);
  }
}

void require_valid_readout(const Model& model) {
  const Index outputs = std::ssize(model.states);
  require_coefficients(model.C, "C", outputs, model.structure.order);
  require_coefficients(model.output_offset, "output_offset", outputs, 1);
  require_coefficients(model.K, "K", model.structure.order, outputs);
  const Matrix& covariance = model.noise_covariance;
  require_coefficients(covariance, "noise_covariance", outputs, outputs);
  require(covariance.diagonal().minCoeff() >= 0, "noise_covariance has a negative variance");
  const Vector noise = covariance.diagonal().cwiseSqrt();
  for (Index row = 0; row < outputs; ++row) {
    for (Index col = 0; col < row; ++col) {
      require(
          std::abs(covariance(row, col) - covariance(col, row)) <= 1e-6 * noise[row] * noise[col],
          "noise_covariance must be symmetric, but row {} and column {} differ", row + 1, col + 1);
    }
  }
}

void require_valid_detector(const Detector& detector, const Model& model) {
  const Index n = std::ssize(model.states);
  const Index p = detector_regressors(model);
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

void require_lags_only(const Structure& structure, std::string_view use) {
  require(has_lags_only(structure),
          "{} needs a model with lags and no direct term, and this one {}; fit it with lags=1 "
          "(--lags 1), or another number of lags{}",
          use, structure.kind() == ModelKind::kLags ? "has a direct term" : "is in state space",
          structure.direct ? ", and without direct (--direct)" : "");
}

Index detector_regressors(const Model& model) {
  if (model.structure.kind() == ModelKind::kStateSpace) return 0;
  return model.A.cols() + model.B.cols() + (model.structure.direct ? model.D.cols() : 0) +
         (model.structure.offset ? 1 : 0);
}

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
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  const Index rows = has_lags ? states : model.structure.order;
  require_coefficients(model.A, "A", rows, rows * model.structure.lags);
  require_coefficients(model.B, "B", rows, inputs * model.structure.input_lags);
  require_coefficients(model.offset, "offset", rows, 1);
  if (model.structure.direct) require_coefficients(model.D, "D", states, inputs);
  require(model.structure.direct || model.D.size() == 0,
          "the model is said to have no direct term, but it has a D");
  if (!has_lags) require_valid_readout(model);
  require(!has_lags || model.C.size() + model.output_offset.size() + model.K.size() +
                               model.noise_covariance.size() ==
                           0,
          "output_offset, K and noise_covariance belong to a state-space model, which needs C");
  require(model.structure.offset || (model.offset.isZero(0) && model.output_offset.isZero(0)),
          "the model is said to have no offset, but its offset is not zero");
  const double sample_time = model.clock.sample_time.value_or(1);
  require(std::isfinite(sample_time) && sample_time > 0,
          "the sample time is {}, but must be positive", sample_time);
  if (model.detector) require_valid_detector(*model.detector, model);
}

Model make_model(const Matrix& a, const Matrix& b, const ModelOptions& options) {
  const Index rows = a.rows();
  const bool has_lags = options.C.size() == 0;
  require(rows > 0 && a.cols() > 0 && (has_lags ? a.cols() % rows == 0 : a.cols() == rows),
          "A is {} by {}, but must be square{}", rows, a.cols(),
          has_lags ? ", or a square block per lag" : " in a state-space model");
  const Index outputs = has_lags ? rows : options.C.rows();
  const Index lags = a.cols() / rows;
  const Index named = options.D.size() > 0 ? options.D.cols() : std::ssize(options.inputs);
  const Index input_lags =
      options.input_lags.value_or(has_lags && named > 0 ? b.cols() / named : lags);
  require(input_lags > 0 && b.cols() % input_lags == 0,
          "B has {} columns, but needs one for each input and each of {} input lags", b.cols(),
          std::max<Index>(input_lags, 1));
  const Index inputs = b.cols() / input_lags;
  Model model{.A = a,
              .B = inputs > 0 ? b : Matrix(rows, 0),
              .offset = options.offset.size() > 0 ? options.offset : Vector::Zero(rows),
              .states = column_names(options.states, outputs, "states", 'x'),
              .inputs = column_names(options.inputs, inputs, "inputs", 'u'),
              .structure = {.lags = lags,
                            .input_lags = input_lags,
                            .delay = options.delay,
                            .offset = options.offset.size() + options.output_offset.size() > 0,
                            .direct = options.D.size() > 0,
                            .order = has_lags ? 0 : rows},
              .clock = {.sample_time = options.sample_time},
              .D = options.D,
              .C = options.C,
              .output_offset = options.output_offset,
              .K = options.K,
              .noise_covariance = options.noise_covariance};
  if (!has_lags) {
    if (model.output_offset.size() == 0) model.output_offset.setZero(outputs);
    if (model.K.size() == 0) model.K.setZero(rows, outputs);
    if (model.noise_covariance.size() == 0) model.noise_covariance.setIdentity(outputs, outputs);
  }
  std::vector<Index>& delay = model.structure.delay;
  if (delay.size() <= 1) delay.resize(inputs, delay.empty() ? 0 : Index{delay[0]});
  require_valid(model);
  return model;
}

}  // namespace robsid
