#include "identify/subspace/arx.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "identify/tuning.hpp"
#include "kernels/panel.hpp"
#include "kernels/quick_product.hpp"

namespace robsid::subspace {
namespace {

double stage_gain(double pole) { return std::sqrt(1 - pole * pole); }

Index plain_lags(std::span<const double> poles) { return std::ranges::count(poles, 0.0); }

}  // namespace

std::vector<double> basis_poles(Index count, Index rows) {
  const Index plain = (count + 1) / 2;
  const double slowest = std::max(4.0, tuning::kSlowestBasis * static_cast<double>(rows));
  const double fastest = std::min(slowest, static_cast<double>(plain) / 3 + 0.5);
  std::vector<double> poles(plain);
  for (Index k = 1; k <= count - plain; ++k) {
    const double share = static_cast<double>(k) / static_cast<double>(count - plain);
    poles.push_back(std::exp(-1 / (fastest * std::pow(slowest / fastest, share))));
  }
  return poles;
}

Matrix solve_normal(Matrix gram, const Matrix& cross) {
  if (gram.size() == 0) return cross;
  const double typical = gram.diagonal().mean();
  gram.diagonal().array() += tuning::kRidge * (gram.diagonal().array() + 1e-3 * typical) + 1e-300;
  const std::optional<Matrix> factor = ridged_cholesky(gram);
  return factor ? cholesky_solve(*factor, cross) : Matrix::Zero(cross.rows(), cross.cols());
}

Arx::Arx(const Records& records, ArxForm form, const Vector& factors)
    : records_(records),
      form_(std::move(form)),
      panels_(block_count(records.rows()) * lines() * kBlock),
      usable_(records.seen.colwise().mean()),
      weights_(Vector::Zero(block_count(records.rows()) * kBlock)) {
  const Index blocks = block_count(records.rows());
  std::fill(line(blocks - 1, 0), line(blocks, 0), 0.0);
  for (Index block = 0; block < blocks; ++block) {
    std::fill_n(line(block, constant()), kBlock, form_.offset ? 1.0 : 0.0);
  }
  for (Index input = 0; input < inputs(); ++input) fill_input(input);
  for (Index output = 0; output < outputs(); ++output) {
    fill(&records.outputs(output, 0), form_.output_poles, output_past(output).begin,
         present_outputs().begin + output);
  }
  const Index unready = plain_lags(form_.output_poles);
  for (const Range& run : records.runs) {
    usable_.segment(run.begin, std::min(unready, run.size())).setZero();
  }
  reweigh(factors.size() > 0 ? factors : Vector::Ones(records.rows()));
}

Range Arx::input_past(Index input) const {
  const Index count = std::ssize(form_.input_poles);
  return {input * count, (input + 1) * count};
}

Range Arx::output_past(Index output) const {
  const Index count = std::ssize(form_.output_poles);
  const Index first = input_past(inputs()).begin;
  return {first + output * count, first + (output + 1) * count};
}

Range Arx::signal_past(Index signal) const {
  return signal < inputs() ? input_past(signal) : output_past(signal - inputs());
}

double* Arx::line(Index block, Index index) const {
  return panels_.data() + (block * lines() + index) * kBlock;
}

void Arx::fill(const double* values, std::span<const double> poles, Index past, Index present) {
  const Index stages = std::ssize(poles);
  std::vector<double> gains(stages);
  std::ranges::transform(poles, gains.begin(), stage_gain);
  std::vector<double> states(stages);
  const Index plain = plain_lags(poles);
  std::vector<double> padded;
  for (std::size_t index = 0; index < records_.runs.size(); ++index) {
    const Index begin = records_.runs[index].begin;
    const bool is_last = index + 1 == records_.runs.size();
    const Index end = is_last ? records_.rows() : records_.runs[index + 1].begin;
    // As if the signal had always had its first value, or for slow filters its first level. That
    // gives away an output's first rows, so they must be few.
    const bool is_output = present >= present_outputs().begin;
    const Index head = std::clamp<Index>((end - begin) / (is_output ? 20 : 1), 1, 16);
    const double level = Eigen::Map<const Vector>(values + begin, head).mean();
    padded.assign(plain, values[begin]);
    padded.insert(padded.end(), values + begin, values + end);
    for (Index k = plain; k < stages; ++k) states[k] = level * gains[k] / (1 - poles[k]);
    for (Index row = begin; row < end;) {
      const Index at = row % kBlock;
      const Index count = std::min(kBlock - at, end - row);
      const double* oldest = &padded[row - begin];
      for (Index lag = 0; lag <= plain; ++lag) {
        std::copy_n(oldest + plain - lag, count,
                    line(row / kBlock, lag == 0 ? present : past + lag - 1) + at);
      }
      if (plain < stages) {
        kernels().all_pass_cascade(line(row / kBlock, past + plain) + at, oldest, &poles[plain],
                                   &gains[plain], &states[plain], stages - plain, count);
      }
      row += count;
    }
  }
}

void Arx::fill_input(Index input) {
  std::vector<double> delayed(records_.rows());
  for (const Range& run : records_.runs) {
    records_.copy_input(input, form_.delay[input], run, run, &delayed[run.begin]);
  }
  fill(delayed.data(), form_.input_poles, input_past(input).begin, present_inputs().begin + input);
}

void Arx::set_delay(Index input, Index delay) {
  if (std::exchange(form_.delay[input], delay) == delay) return;
  fill_input(input);
  update_sums(input_past(input));
  update_sums({present_inputs().begin + input, present_inputs().begin + input + 1});
}

Matrix Arx::sparse_gram(const Vector& weights) const {
  Matrix sums = Matrix::Zero(lines(), lines());
  Matrix picked = Matrix::Zero(lines() + 1, kBlock);  // the last line has the weights
  Panel weighted(lines());
  for (Index row = 0, count = 0; row < records_.rows(); ++row) {
    if (weights[row] != 0) {
      for (Index k = 0; k < lines(); ++k) picked(k, count) = line(row / kBlock, k)[row % kBlock];
      picked(lines(), count++) = weights[row];
    }
    if (count < kBlock && row + 1 < records_.rows()) continue;
    const Index width = padded_width(std::exchange(count, 0));
    kernels().scale(weighted.data(), picked.data(), lines(), &picked(lines(), 0), width);
    kernels().gram(sums.data(), weighted.data(), picked.data(), lines(), width);
    picked.row(lines()).setZero();
  }
  return symmetric_from_lower(sums.data(), lines());
}

Matrix Arx::dense_gram() const {
  Matrix sums = Matrix::Zero(lines(), lines());
  Panel weighted(lines());
  for (Index block = 0; block < block_count(records_.rows()); ++block) {
    kernels().scale(weighted.data(), line(block, 0), lines(), &weights_[block * kBlock], kBlock);
    kernels().gram(sums.data(), weighted.data(), line(block, 0), lines(), kBlock);
  }
  return symmetric_from_lower(sums.data(), lines());
}

void Arx::update_sums(Range changed) {
  Panel weighted(changed.size());
  Matrix sums = Matrix::Zero(changed.size(), lines());
  for (Index block = 0; block < block_count(records_.rows()); ++block) {
    kernels().scale(weighted.data(), line(block, changed.begin), changed.size(),
                    &weights_[block * kBlock], kBlock);
    kernels().cross(sums.data(), weighted.data(), changed.size(), line(block, 0), lines(), kBlock);
  }
  gram_.middleRows(changed.begin, changed.size()) = sums;
  gram_.middleCols(changed.begin, changed.size()) = sums.transpose();
}

void Arx::sum_plain_lags(const Vector& weight_changes) {
  gram_.resize(lines(), lines());
  update_sums({constant(), lines()});
  const Matrix edges = sparse_gram(weight_changes);
  // Each line of the past is an earlier line, one row before. Stage by stage, that one is known.
  std::vector<std::pair<Index, Index>> shifts;
  for (Index stage = 0; std::ssize(shifts) < past().size(); ++stage) {
    for (Index signal = 0; signal < inputs() + outputs(); ++signal) {
      const Range own = signal_past(signal);
      if (stage >= own.size()) continue;
      shifts.emplace_back(own.begin + stage,
                          stage == 0 ? present_inputs().begin + signal : own.begin + stage - 1);
    }
  }
  for (auto one = shifts.begin(); one != shifts.end(); ++one) {
    for (auto other = shifts.begin(); other <= one; ++other) {
      gram_(one->first, other->first) = gram_(other->first, one->first) =
          gram_(one->second, other->second) + edges(one->second, other->second);
    }
  }
}

void Arx::reweigh(const Vector& factors) {
  const Index rows = records_.rows();
  const Vector before = weights_.head(rows);
  weights_.head(rows) = usable_.cwiseProduct(factors);
  weight_ = weights_.sum();
  const auto is_sparse = [&](const Vector& values) {
    return 4 * (values.array() != 0).count() < rows;
  };
  const Vector change = weights_.head(rows) - before;
  Vector steps = -weights_.head(rows);
  steps.head(rows - 1) += weights_.segment(1, rows - 1);
  const bool plain =
      plain_lags(form_.output_poles) * outputs() + plain_lags(form_.input_poles) * inputs() ==
      past().size();
  if (gram_.size() > 0 && is_sparse(change)) {
    gram_ += sparse_gram(change);
  } else if (plain && !form_.output_poles.empty() && is_sparse(steps) &&
             past().size() > 3 * (lines() - constant())) {
    sum_plain_lags(steps);
  } else {
    gram_ = dense_gram();
  }
}

void Arx::use_sums(Matrix gram, double weight) {
  gram_ = std::move(gram);
  weight_ = weight;
}

LineFit Arx::regress(Range targets, std::initializer_list<Range> regressors) const {
  std::vector<Index> used;
  for (const Range& range : regressors) {
    for (Index index = range.begin; index < range.end; ++index) used.push_back(index);
  }
  const Matrix cross = gram_.middleRows(targets.begin, targets.size())(Eigen::indexing::all, used);
  const Matrix coef = solve_normal(gram_(used, used), cross);
  LineFit fit{Matrix::Zero(targets.size(), lines()),
              gram_.diagonal().segment(targets.begin, targets.size())};
  fit.coef(Eigen::indexing::all, used) = coef;
  // What is below the rounding errors of this difference counts as that.
  fit.variance = (fit.variance - coef.cwiseProduct(cross).rowwise().sum())
                     .cwiseMax(10 * tuning::kRidge * fit.variance)
                     .cwiseMax(1e-100) /
                 std::max(weight_, 1.0);
  return fit;
}

LineFit Arx::predictor(bool direct) const {
  return regress(present_outputs(), {{0, direct ? present_inputs().end : constant() + 1}});
}

Matrix Arx::residuals(Range targets, const Matrix& coef) const {
  Matrix all(targets.size(), records_.rows());
  Panel left(targets.size());
  for (Index block = 0; block < block_count(records_.rows()); ++block) {
    kernels().residual(left.data(), line(block, targets.begin), coef.data(), targets.size(),
                       line(block, 0), lines(), kBlock);
    const Index count = std::min(kBlock, records_.rows() - block * kBlock);
    for (Index k = 0; k < targets.size(); ++k) {
      std::copy_n(left.line(k), count, &all(k, block * kBlock));
    }
  }
  return all;
}

Matrix Arx::advance() const {
  Matrix step = Matrix::Zero(past().size(), lines());
  for (Index signal = 0; signal < inputs() + outputs(); ++signal) {
    const bool is_input = signal < inputs();
    const Range own = signal_past(signal);
    Eigen::RowVectorXd passed = Eigen::RowVectorXd::Unit(lines(), present_inputs().begin + signal);
    for (Index k = 0; k < own.size(); ++k) {
      const double pole = (is_input ? form_.input_poles : form_.output_poles)[k];
      step.row(own.begin + k) = stage_gain(pole) * passed;
      step(own.begin + k, own.begin + k) += pole;
      passed *= -pole;
      passed[own.begin + k] += stage_gain(pole);
    }
  }
  return step;
}

Matrix Arx::lag_matrix(const Matrix& coef) const {
  Matrix a(outputs(), outputs() * output_past(0).size());
  for (Index col = 0; col < a.cols(); ++col) {
    a.col(col) = coef.col(output_past(col % outputs()).begin + col / outputs());
  }
  return a;
}

Matrix lag_response(const Matrix& a, const Matrix& drive, const std::vector<Range>& runs) {
  constexpr double kDiverged = 1e30;
  const Index outputs = a.rows();
  const Index lags = a.cols() / outputs;
  Matrix response(outputs, drive.cols());
  for (const Range& run : runs) {
    Vector past = Vector::Zero(outputs * (run.size() + lags));  // newest first
    for (Index row = run.begin + lags; row < run.end; ++row) {
      const Index at = outputs * (run.end - 1 - row);
      for (Index output = 0; output < outputs; ++output) {
        const double next =
            drive(output, row) + a.row(output).dot(past.segment(at + outputs, a.cols()));
        past[at + output] = std::clamp(next, -kDiverged, kDiverged);
      }
    }
    response.middleCols(run.begin, run.size()) =
        past.head(outputs * run.size()).reshaped(outputs, run.size()).rowwise().reverse();
  }
  return response;
}

}  // namespace robsid::subspace
