#include "model/kalman_step.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"

namespace robsid {
namespace {

/// An error of the state that adds less than this to the variance of the noise has died out.
constexpr double kNegligibleSpread = 1e-3;
/// In units of the noise; its square is still finite.
constexpr double kVastInnovation = 1e100;

Matrix steady_map(const NormalForm& form) {
  const Index n = form.order();
  const Index p = form.outputs();
  Matrix miss(p, n + form.B.cols() + p);
  miss << -form.C, -form.D, Matrix::Identity(p, p);
  Matrix map(n + 2 * p, miss.cols());
  map << times(form.K, miss), miss, times(invert_lower(form.root), miss);
  map.topLeftCorner(n, n) += form.A;
  map.block(0, n, n, form.B.cols()) += form.B;
  return map;
}

/// The rows of root^-1 C (A - K C)^k, for k = 2, 4, 8, ..., that show an error more than the next
/// few rows do, as an error of velocity shows in a position.
Matrix late_effects(const NormalForm& form) {
  constexpr Index kLatest = 4'096;
  const Matrix white = times(invert_lower(form.root), form.C);
  Matrix power = form.A - times(form.K, form.C);
  Matrix late(0, form.order());
  for (Index rows = 2; rows <= kLatest && power.squaredNorm() > 1e-6; rows *= 2) {
    power = times(power, power);
    const Matrix effect = times(white, power);
    if (rows < form.horizon || effect.squaredNorm() <= 1) continue;
    late.conservativeResize(late.rows() + effect.rows(), Eigen::NoChange);
    late.bottomRows(effect.rows()) = effect;
  }
  return late;
}

/// Clears `row` of the array to the right of its diagonal, by a Householder reflection.
void reflect(Matrix& array, Index row, Index rows, Index width) {
  const Index size = width - row;
  double* pivot = &array(row, row);
  double squares = 0;
  for (Index k = 0; k < size; ++k) squares += pivot[k] * pivot[k];
  if (squares == 0) return;
  const double length = -std::copysign(std::sqrt(squares), pivot[0]);
  pivot[0] -= length;
  const double scale = 1 / (length * pivot[0]);
  for (Index below = row + 1; below < rows; ++below) {
    double* other = &array(below, row);
    double along = 0;
#pragma omp simd reduction(+ : along)
    for (Index k = 0; k < size; ++k) along += pivot[k] * other[k];
    along *= scale;
#pragma omp simd
    for (Index k = 0; k < size; ++k) other[k] += along * pivot[k];
    if (length < 0) other[0] = -other[0];
  }
  pivot[0] = std::abs(length);
  std::fill_n(pivot + 1, size - 1, 0);
}

}  // namespace

KalmanStep::KalmanStep(const NormalForm& form)
    : form_(&form),
      steady_(steady_map(form)),
      readout_(form.system()),
      noise_gain_(readout_.rows(), form.outputs()),
      late_(late_effects(form)),
      stacked_(readout_.cols() + form.outputs()),
      array_(readout_.rows(), readout_.rows() + readout_.cols()) {
  noise_gain_ << form.root, times(form.K, form.root);
}

bool KalmanStep::run_steady(const StateEstimate& now, const double* readings, const Vector& drive,
                            Comparison& comparison, StateEstimate& next) {
  const Index n = form_->order();
  const Index p = form_->outputs();
  stacked_.head(n) = now.state;
  stacked_.segment(n, drive.size()) = drive;
  stacked_.tail(p) = Eigen::Map<const Vector>(readings, p);
  const Eigen::Map<const Vector> result = steady_(stacked_.data());
  comparison.distance = result.tail(p).squaredNorm();
  // A missing reading makes it NaN.
  if (!(comparison.distance < kVastInnovation)) return false;
  comparison.innovation = result.segment(n, p);
  comparison.white = result.tail(p);
  comparison.readings = p;
  comparison.log_volume = 0;
  next.state = result.head(n);
  next.spread = 0;
  return true;
}

Index KalmanStep::lay_out(const StateEstimate& now, const DelayLine& inputs, double push) {
  const Index n = form_->order();
  const Index p = form_->outputs();
  const Index seen = std::ssize(seen_);
  Index width = 0;
  for (Index row = 0; row < seen + n; ++row) {
    const Index source = row < seen ? seen_[row] : p + row - seen;
    const double* gains = &readout_(source, 0);
    double* line = &array_(row, 0);
    double* end = std::copy_n(&noise_gain_(source, 0), p, line);
    if (now.spread > 0) {
      std::fill_n(end, n, 0);
      for (Index k = 0; k < n; ++k) {
        const double* error = &now.root(k, 0);
        const double gain = gains[k];
#pragma omp simd
        for (Index col = 0; col < n; ++col) end[col] += gain * error[col];
      }
      end += n;
    }
    for (Index k = 0; push > 0 && k < n; ++k) *end++ = push * gains[k];
    for (Index input = 0; inputs.in_doubt() && n + input + 1 < readout_.cols(); ++input) {
      *end++ = inputs.doubt(input) * gains[n + input];
    }
    width = end - line;
  }
  return width;
}

void KalmanStep::keep_error(Range columns, StateEstimate& next) const {
  const Index n = form_->order();
  next.root.setZero(n, n);
  next.root.leftCols(columns.size()) =
      array_.block(columns.begin, columns.begin, n, columns.size());
  next.spread = next.root.squaredNorm();
  const auto lasts = [&](const auto& effect) {
    return effect.lazyProduct(next.root).squaredNorm() > kNegligibleSpread;
  };
  if (next.spread < kNegligibleSpread &&
      std::none_of(late_.rowwise().begin(), late_.rowwise().end(), lasts)) {
    next.spread = 0;
  }
}

void KalmanStep::run(const StateEstimate& now, const double* readings, const DelayLine& inputs,
                     double push, Comparison& comparison, StateEstimate& next) {
  const Vector& drive = inputs.drive();
  const bool sure = now.spread == 0 && push == 0 && !inputs.in_doubt();
  if (sure && run_steady(now, readings, drive, comparison, next)) return;

  const Index n = form_->order();
  const Index p = form_->outputs();
  seen_.clear();
  for (Index output = 0; output < p; ++output) {
    if (std::isfinite(readings[output])) seen_.push_back(output);
  }
  const Index seen = std::ssize(seen_);
  const Index width = lay_out(now, inputs, push);
  // The new root need not be triangular, only no wider than it is tall.
  const Index reflections = width > seen + n ? seen + n : seen;
  for (Index row = 0; row < reflections; ++row) reflect(array_, row, seen + n, width);

  stacked_.head(n) = now.state;
  stacked_.segment(n, drive.size()) = drive;
  const auto known = stacked_.head(readout_.cols());
  next.state = readout_.bottomRows(n).lazyProduct(known);
  comparison.innovation.setConstant(p, NAN);
  comparison.white.setZero(p);
  comparison.readings = seen;
  comparison.log_volume = 0;
  for (Index row = 0; row < seen; ++row) {
    const Index output = seen_[row];
    const double vast = kVastInnovation * form_->noise[output];
    comparison.innovation[output] = readings[output] - readout_.row(output).dot(known);
    double miss = std::clamp(comparison.innovation[output], -vast, vast);
    for (Index k = 0; k < row; ++k) miss -= array_(row, k) * comparison.white[seen_[k]];
    comparison.white[output] = miss / array_(row, row);
    comparison.log_volume += 2 * std::log(array_(row, row) / form_->root(output, output));
    next.state += comparison.white[output] * array_.col(row).segment(seen, n);
  }
  comparison.distance = comparison.white.squaredNorm();
  keep_error({seen, std::min(width, seen + n)}, next);
}

}  // namespace robsid
