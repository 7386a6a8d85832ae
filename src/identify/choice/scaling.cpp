#include "identify/choice/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/steps.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

/// Cuts the runs where an input comes back after a long loss, and hides the rows of any loss.
void part_at_lost_inputs(const Matrix& known, subspace::Records& records) {
  std::vector<Range> runs;
  for (const Range& run : records.runs) {
    runs.push_back(run);
    for (Index row = run.begin, lost = 0; row < run.end; ++row) {
      const bool whole = (known.col(row).array() > 0).all();
      if (whole && lost > tuning::kLongestHeldInput) {
        runs.back().end = row;
        runs.push_back({row, run.end});
      }
      if (!whole && lost > 0) records.seen.col(row).setZero();
      lost = whole ? 0 : lost + 1;
    }
  }
  records.runs = std::move(runs);
}

std::vector<Redundancy> redundant_inputs(Matrix inputs, bool offset) {
  if (offset) inputs.colwise() -= inputs.rowwise().mean().eval();
  const Matrix gram = times_transposed(inputs, inputs);
  std::vector<Redundancy> redundant;
  std::vector<Index> kept;
  for (Index input = 0; input < gram.rows(); ++input) {
    const Matrix cross = gram.row(input)(kept);
    const Matrix mix = subspace::solve_normal(gram(kept, kept), cross);
    if (gram(input, input) - inner(mix, cross) > 100 * tuning::kRidge * gram(input, input)) {
      kept.push_back(input);
      continue;
    }
    redundant.push_back({input, {}});
    for (Index k = 0; k < mix.size(); ++k) {
      if (std::abs(mix(0, k)) > 1e-4) redundant.back().combines.push_back(kept[k]);
    }
  }
  return redundant;
}

/// Whether a regression predicts the outputs clearly better with the inputs of `one`.
bool predicts_better(const subspace::Records& one, const subspace::Records& other, bool offset) {
  const Index inputs = one.inputs.rows();
  const Index count = std::clamp<Index>(
      std::min(tuning::kMostBasisLines, one.rows() / tuning::kRowsPerBasisLine) / (2 * inputs), 1,
      10);
  // The outputs have one lag, so that it is for the inputs to foretell them.
  const subspace::ArxForm form{
      {0}, subspace::basis_poles(count, one.rows()), std::vector<Index>(inputs), offset};
  const auto loss = [&](const subspace::Records& own) {
    const subspace::Records same_rows{one.outputs, one.seen, own.inputs, one.floor, other.runs};
    const subspace::Arx arx(same_rows, form);
    return arx.weight() * (arx.predictor(true).variance + one.floor).array().log().sum();
  };
  return loss(one) + tuning::kEffectPrice * static_cast<double>(count) < loss(other);
}

/// Rows that pick the new states from the old: the leading independent rows of `c`, and then the
/// old states that are least like those. `shown` gets the outputs that were taken.
Matrix output_basis(const Matrix& c, std::vector<Index>& shown) {
  constexpr double kLeastAngle = 1e-4;
  const Index order = c.cols();
  Matrix basis(order, order);
  Matrix open = Matrix::Identity(order, order);  // projects on what the rows so far leave
  Index filled = 0;
  const auto take = [&](const Eigen::RowVectorXd& row) {
    const Eigen::RowVectorXd fresh = row.lazyProduct(open).normalized();
    open -= fresh.transpose().lazyProduct(fresh);
    basis.row(filled++) = row;
  };
  for (Index output = 0; output < c.rows() && filled < order; ++output) {
    const double size = c.row(output).norm();
    if (size < 1e-9 || c.row(output).lazyProduct(open).norm() <= kLeastAngle * size) continue;
    take(c.row(output));
    shown.push_back(output);
  }
  while (filled < order) {
    Index state = 0;
    open.diagonal().maxCoeff(&state);
    take(Eigen::RowVectorXd::Unit(order, state));
  }
  return basis;
}

/// No log tells the zero points of the hidden states, so rounding errors would set them. These
/// leave the least constant drive. The first states are outputs, with these spreads and standard
/// offsets.
Vector hidden_shift(const Matrix& a, const Vector& drive, const Vector& spread,
                    const Vector& offset) {
  const Index order = a.rows();
  Vector per_unit = Vector::Ones(order);
  per_unit.head(spread.size()) = spread.cwiseInverse();
  const Matrix leak = per_unit.asDiagonal() * (Matrix::Identity(order, order) - a);
  const Vector constant = per_unit.cwiseProduct(drive) +
                          leak.leftCols(spread.size()).lazyProduct(spread.cwiseProduct(offset));
  const Matrix hidden = leak.rightCols(order - spread.size());
  return -subspace::solve_normal(hidden.transpose().lazyProduct(hidden),
                                 constant.transpose().lazyProduct(hidden))
              .transpose();
}

}  // namespace

Scaling Scaling::of(const Dataset& sample, bool offset, subspace::Records& records) {
  Scaling scaling{.columns = {}, .outputs = std::ssize(sample.states)};
  for (Index col = 0; col < sample.signals.cols(); ++col) {
    Sensor& sensor = scaling.columns.emplace_back(Sensor::of(sample.signals.column(col)));
    if (!offset) sensor.spread = std::hypot(sensor.spread, std::exchange(sensor.centre, 0));
  }
  scaling.has_pulses = true;
  records = scaling.records(sample);
  scaling.has_pulses = false;
  if ((records.inputs.array().abs() >= tuning::kFarReading).any()) {
    subspace::Records without = scaling.records(sample);
    scaling.has_pulses = !predicts_better(without, records, offset);
    if (!scaling.has_pulses) records = std::move(without);
  }
  scaling.redundant = redundant_inputs(records.inputs, offset);
  for (const Redundancy& input : scaling.redundant) records.inputs.row(input.column).setZero();
  return scaling;
}

Vector Scaling::centres(Range of) const {
  return Vector::NullaryExpr(of.size(), [&](Index k) { return columns[of.begin + k].centre; });
}

Vector Scaling::spreads(Range of) const {
  return Vector::NullaryExpr(of.size(), [&](Index k) { return columns[of.begin + k].spread; });
}

subspace::Records Scaling::records(const Dataset& log) const {
  const Index rows = log.signals.rows();
  const Index inputs = input_columns().size();
  subspace::Records records{Matrix(outputs, rows), Matrix(outputs, rows), Matrix(inputs, rows),
                            Vector(outputs), unbroken_rows(log, 0)};
  const auto standard = [&](Index col) {
    constexpr double kLargest = 1e12;
    const Eigen::Map<const Eigen::ArrayXd> values(log.signals.column(col).data(), rows);
    return ((values - columns[col].centre) / columns[col].spread).min(kLargest).max(-kLargest);
  };
  for (Index output = 0; output < outputs; ++output) {
    const Sensor& sensor = columns[output];
    records.outputs.row(output) = standard(output);
    for (const Range& run : records.runs) {
      sensor.mark(log.signals.column(output).subspan(run.begin, run.size()),
                  std::span(&records.seen(output, run.begin), run.size()));
    }
    // A prediction from one rounded reading is held against another.
    records.floor[output] = std::pow(sensor.quantum / sensor.spread, 2) / 6 + tuning::kExact;
  }
  Matrix known(inputs, rows);
  for (Index input = 0; input < inputs; ++input) {
    records.inputs.row(input) = standard(outputs + input);
    const Sensor& sensor = columns[outputs + input];
    const double limit = has_pulses ? HUGE_VAL : tuning::kFarReading * sensor.spread;
    std::ranges::transform(
        log.signals.column(outputs + input), &known(input, 0),
        [&](double value) { return std::abs(value - sensor.centre) < limit ? 1 : 0; });
  }
  if (inputs > 0 && known.minCoeff() == 0) {
    subspace::hold_unseen(records.inputs, known);
    part_at_lost_inputs(known, records);
  }
  for (const Redundancy& input : redundant) records.inputs.row(input.column).setZero();
  subspace::hold_unseen(records.outputs, records.seen);
  return records;
}

Model state_space_model(const subspace::ModalForm& form, const Matrix& gain,
                        const Matrix& innovations, const Vector& state_spreads,
                        const Scaling& scaling, const Dataset& head) {
  const subspace::Wiring& wiring = form.wiring;
  const Index inputs = std::ssize(wiring.delay);
  const Vector spread = scaling.spreads(scaling.output_columns());
  const Vector per_input = scaling.spreads(scaling.input_columns()).cwiseInverse();
  const Vector input_centre = scaling.centres(scaling.input_columns());

  std::vector<Index> shown;
  Matrix to_new = output_basis(form.C * state_spreads.asDiagonal(), shown);
  Matrix to_old = state_spreads.asDiagonal() * inverse(to_new);
  to_new = to_new * state_spreads.cwiseInverse().asDiagonal();
  for (Index state = 0; state < std::ssize(shown); ++state) {
    to_new.row(state) *= spread[shown[state]];
    to_old.col(state) /= spread[shown[state]];
  }
  const Matrix drive = times(to_new, form.plant_drive());
  Model model{.A = times(times(to_new, form.plant_transition()), to_old),
              .B = drive.rightCols(inputs) * per_input.asDiagonal(),
              .offset = Vector::Zero(form.order()),
              .states = head.states,
              .inputs = head.inputs,
              .structure = {.delay = wiring.delay,
                            .offset = wiring.offset,
                            .direct = wiring.direct,
                            .order = form.order()},
              .clock = head.time.clock,
              .C = spread.asDiagonal() * times(form.C, to_old),
              .output_offset = Vector::Zero(spread.size()),
              .K = times(to_new, gain) * spread.cwiseInverse().asDiagonal(),
              .noise_covariance = spread.asDiagonal() * innovations * spread.asDiagonal()};
  if (wiring.direct) {
    model.D = spread.asDiagonal() * form.H.rightCols(inputs) * per_input.asDiagonal();
  }
  for (Index state = 0; state < std::ssize(shown); ++state) {
    model.C.row(shown[state]) = Eigen::RowVectorXd::Unit(form.order(), state);
  }
  if (!wiring.offset) return model;
  model.output_offset =
      scaling.centres(scaling.output_columns()) + spread.cwiseProduct(form.H.col(0));
  if (wiring.direct) model.output_offset -= model.D.lazyProduct(input_centre);
  // The states that are outputs take over their offsets.
  Vector shift = Vector::Zero(form.order());
  shift.head(std::ssize(shown)) = model.output_offset(shown);
  shift.tail(form.order() - std::ssize(shown)) =
      hidden_shift(model.A, drive.col(0), spread(shown), form.H.col(0)(shown));
  model.output_offset -= model.C.lazyProduct(shift);
  model.offset =
      drive.col(0) - model.B.lazyProduct(input_centre) + shift - model.A.lazyProduct(shift);
  return model;
}

}  // namespace robsid::choice
