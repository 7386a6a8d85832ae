// Every derivative of a prediction is a mix of at most two signals: a channel that has passed
// through a section, a state, or a channel itself. So one Gram matrix of those signals serves all
// outputs, and the normal equations are put together from it.

#include "identify/subspace/linearise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/linalg.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/tuning.hpp"

namespace robsid::subspace {
namespace {

/// d yhat / d parameter is the sum over its terms of a direction among the outputs times a line.
struct Term {
  Index direction = 0;
  Index line = 0;
};
using Derivative = std::array<Term, 2>;

/// The output in which a section shows most. That row of C stays, which fixes the section's basis.
Index anchor(const ModalForm& form, Index at, const Section& section) {
  Vector size = form.C.col(at).cwiseAbs2();
  if (section.size == 2) size += std::abs(section.beta) * form.C.col(at + 1).cwiseAbs2();
  Index output = 0;
  size.maxCoeff(&output);
  return output;
}

/// The lines of a pass and the parameters' places. The lines are the states, the channels, and then
/// groups of a line per state: for each moving channel, for the poles, and for the first state.
class Layout {
 public:
  Layout(const ModalForm& form, Free free)
      : form_(form), free_(free), order_(form.order()), outputs_(form.C.rows()) {
    if (free >= Free::kLinear) moving_ = form.G.cols();
    for (const Section& section : form.sections) {
      section_of_.insert(section_of_.end(), section.size, {std::ssize(section_of_), section});
    }
  }

  [[nodiscard]] Index groups() const { return moving_ + (free_ == Free::kAll ? 2 : 1); }
  [[nodiscard]] Index moving() const { return moving_; }
  [[nodiscard]] Index group_line(Index group) const {
    return form_.G.cols() + order_ * (1 + group);
  }
  [[nodiscard]] Index lines() const { return group_line(groups()); }
  /// The lines before it enter no derivative.
  [[nodiscard]] Index first_used() const {
    if (free_ == Free::kStarts) return group_line(0);
    return free_ == Free::kAll && outputs_ > 1 ? 0 : order_;
  }
  [[nodiscard]] Index linear() const {
    return free_ == Free::kStarts ? 0 : form_.H.size() + moving_ * order_;
  }

  /// The rows are the outputs' own directions, zero, and then two for each state: how a drive on it
  /// shows through the two lines of its section.
  [[nodiscard]] Matrix directions() const {
    Matrix all = Matrix::Zero(outputs_ + 1 + 2 * order_, outputs_);
    all.topRows(outputs_).setIdentity();
    for (Index state = 0; state < order_; ++state) {
      const auto& [at, section] = section_of_[state];
      auto pair = all.middleRows(outputs_ + 1 + 2 * state, 2);
      pair.row(0) = form_.C.col(at);
      if (section.size == 1) continue;
      if (state > at) {
        pair.row(1) = form_.C.col(at + 1);
      } else {
        pair.row(1) = form_.C.col(at);
        pair.row(0) = -section.alpha * form_.C.col(at) - section.beta * form_.C.col(at + 1);
      }
    }
    return all;
  }

  [[nodiscard]] Derivative driven(Index group, Index state) const {
    const auto& [at, section] = section_of_[state];
    const Index direction = outputs_ + 1 + 2 * state;
    const Index line = group_line(group) + at;
    return {{{direction, line}, {direction + 1, line + section.size - 1}}};
  }

  /// Calls visit(value, sign, derivative) for each parameter of `form`, in their order.
  void for_each_parameter(auto& form, const auto& visit) const {
    if (free_ == Free::kStarts) return;
    const auto plain = [&](Index output, Index line) {
      return Derivative{{{output, line}, {outputs_, line}}};
    };
    for (Index output = 0; output < outputs_; ++output) {
      for (Index channel = 0; channel < form.H.cols(); ++channel) {
        visit(form.H(output, channel), 1, plain(output, order_ + channel));
      }
    }
    for (Index channel = 0; channel < moving_; ++channel) {
      for (Index state = 0; state < order_; ++state) {
        visit(form.G(state, channel), 1, driven(channel, state));
      }
    }
    if (free_ != Free::kAll) return;
    // -alpha and -beta are the gains with which a section's first state drives it.
    Index state = 0;
    for (auto& section : form.sections) {
      visit(section.alpha, -1, driven(moving_, state++));
      if (section.size == 2) visit(section.beta, -1, driven(moving_, state++));
    }
    for (state = 0; state < order_; ++state) {
      const Index fixed = anchor(form_, section_of_[state].first, section_of_[state].second);
      for (Index output = 0; output < outputs_; ++output) {
        if (output != fixed) visit(form.C(output, state), 1, plain(output, state));
      }
    }
  }

 private:
  const ModalForm& form_;
  Free free_;
  Index order_;
  Index outputs_;
  Index moving_ = 0;
  std::vector<std::pair<Index, Section>> section_of_;  // per state, with its first state
};

/// Sums over rows of the lines' products with each other and with the weighted errors.
struct LineSums {
  Matrix gram;   ///< Only its lower triangle is right.
  Matrix cross;  ///< Lines by outputs.
};

class SensitivityPass {
 public:
  SensitivityPass(const ModalForm& form, const Records& records, const Noise& noise,
                  const Layout& layout, Index stride)
      : records_(records),
        noise_(noise),
        first_(layout.first_used()),
        lines_(layout.lines()),
        order_(form.order()),
        sections_(std::ssize(form.sections)),
        stride_(stride),
        panel_(lines_),
        weighted_(lines_),
        weights_(form.C.rows() + 1),
        run_(form, records, panel_.data()),
        totals_(form.C.rows()) {
    std::fill(panel_.line(layout.group_line(0)), panel_.line(lines_), 0.0);
    for (Index group = 0; group < layout.groups(); ++group) {
      Index at = 0;
      for (const Section& section : form.sections) {
        SectionFilter filter = run_.filter(section, panel_.line(layout.group_line(group) + at));
        if (group + 1 == layout.groups()) {
          filter.state[section.size - 1] = 1;
        } else {
          filter.in[section.size - 1] =
              group < layout.moving() ? run_.channel(group) : run_.state(at);
        }
        at_rest_.push_back(filter);
        at += section.size;
      }
    }
  }

  LineSums sum_run(Index run) {
    const auto zero_sums = [&](Index lines) {
      return LineSums{Matrix::Zero(lines, lines), Matrix::Zero(lines, std::ssize(totals_))};
    };
    // Once the first state is forgotten, its lines are left out.
    LineSums early = zero_sums(lines_ - first_);
    LineSums late = zero_sums(lines_ - first_ - order_);
    std::vector<SectionFilter> filters = at_rest_;
    const auto forgotten = [](const SectionFilter& filter) {
      return std::abs(filter.state[0]) + std::abs(filter.state[1]) < 1e-12;
    };
    bool is_early = true;
    Index block = 0;
    run_.start(run);
    for_each_block(records_.runs[run], [&](Range rows) {
      const Index width = padded_width(rows.size());
      is_early = is_early && !std::all_of(filters.end() - sections_, filters.end(), forgotten);
      run_.advance(rows);
      kernels().run_sections(filters.data(), std::ssize(filters) - (is_early ? 0 : sections_),
                             width);
      add_block(width, block++ % stride_ == 0, is_early ? early : late);
    });
    LineSums all = zero_sums(lines_);
    for (const LineSums* part : {&early, &late}) {
      const Index used = part->gram.rows();
      all.gram.block(first_, first_, used, used) += static_cast<double>(stride_) * part->gram;
      all.cross.middleRows(first_, used) += part->cross;
    }
    return all;
  }

  [[nodiscard]] const StudentSums& totals(Index output) const { return totals_[output]; }

  /// The Gram matrix gives each row its largest weight; this is an output's usual share of that.
  /// Above a half, a step cannot overshoot by so much that it gains nothing.
  [[nodiscard]] double share(Index output) const {
    constexpr double kLeastShare = 0.6;
    return std::max(kLeastShare, totals_[output].weights / (row_weights_ + 1e-300));
  }

 private:
  void add_block(Index width, bool with_gram, LineSums& sums) {
    const Kernels& kernel = kernels();
    const Index outputs = std::ssize(totals_);
    Eigen::Map<Eigen::ArrayXd> largest(weights_.line(outputs), width);
    largest.setZero();
    for (Index output = 0; output < outputs; ++output) {
      double* errors = run_.residuals() + output * kBlock;
      double* weights = weights_.line(output);
      const StudentSums own = kernel.student(weights, errors, run_.seen() + output * kBlock,
                                             noise_.variance[output], noise_.freedom, width);
      totals_[output].loss += own.loss;
      totals_[output].weights += own.weights;
      totals_[output].squares += own.squares;
      largest = largest.max(Eigen::Map<Eigen::ArrayXd>(weights, width));
      kernel.scale(errors, errors, 1, weights, width);
    }
    row_weights_ += largest.sum();
    const Index used = sums.gram.rows();
    const double* lines = panel_.line(first_);
    kernel.cross(sums.cross.data(), lines, used, run_.residuals(), outputs, width);
    if (!with_gram) return;
    kernel.scale(weighted_.data(), lines, used, largest.data(), width);
    kernel.gram(sums.gram.data(), weighted_.data(), lines, used, width);
  }

  const Records& records_;
  const Noise& noise_;
  Index first_;
  Index lines_;
  Index order_;
  Index sections_;
  Index stride_;
  Panel panel_;
  Panel weighted_;
  Panel weights_;
  ModalRun run_;
  std::vector<SectionFilter> at_rest_;
  std::vector<StudentSums> totals_;
  double row_weights_ = 0;
};

/// The sum over rows and outputs of the products of two derivatives.
double product(const Derivative& one, const Derivative& other, const Matrix& overlaps,
               const Matrix& gram) {
  double sum = 0;
  for (const Term& a : one) {
    for (const Term& b : other) {
      sum += overlaps(a.direction, b.direction) *
             gram(std::max(a.line, b.line), std::min(a.line, b.line));
    }
  }
  return sum;
}

double pull(const Derivative& derivative, const Matrix& directions, const Matrix& cross) {
  double sum = 0;
  for (const Term& term : derivative) {
    sum += directions.row(term.direction).dot(cross.row(term.line));
  }
  return sum;
}

}  // namespace

void NormalEquations::merge(const NormalEquations& later) {
  hessian += later.hessian;
  gradient += later.gradient;
  loss += later.loss;
  cells += later.cells;
  squares += later.squares;
  gain_of_starts += later.gain_of_starts;
}

Linearised linearise(const ModalForm& form, const Records& records, const Noise& noise, Free free,
                     Index stride) {
  const Layout layout(form, free);
  const Index order = form.order();
  const Index outputs = form.C.rows();
  std::vector<Derivative> derivatives;
  layout.for_each_parameter(
      form, [&](double, int, const Derivative& derivative) { derivatives.push_back(derivative); });
  const Index count = std::ssize(derivatives);
  for (Index state = 0; state < order; ++state) {
    derivatives.push_back(layout.driven(layout.groups() - 1, state));
  }

  SensitivityPass pass(form, records, noise, layout, stride);
  const Matrix directions = layout.directions();
  const Matrix pulling = directions * noise.variance.cwiseInverse().asDiagonal();
  LineSums all{Matrix::Zero(layout.lines(), layout.lines()), Matrix::Zero(layout.lines(), outputs)};
  std::vector<LineSums> of_starts;  // the last group's rows of each run's sums
  for (Index run = 0; run < std::ssize(records.runs); ++run) {
    const LineSums own = pass.sum_run(run);
    all.gram += own.gram;
    all.cross += own.cross;
    of_starts.push_back({own.gram.bottomRows(order), own.cross.bottomRows(order)});
  }

  Linearised result{{.hessian = Matrix(count, count),
                     .gradient = Vector(count),
                     .cells = records.seen.rowwise().sum(),
                     .squares = Vector(outputs)},
                    layout.linear(),
                    {}};
  NormalEquations& equations = result.equations;
  Vector shares(outputs);
  for (Index output = 0; output < outputs; ++output) {
    shares[output] = pass.share(output);
    equations.squares[output] = pass.totals(output).squares;
    equations.loss +=
        pass.totals(output).loss + equations.cells[output] * std::log(noise.variance[output]);
  }
  const Matrix overlaps = times_transposed(pulling * shares.asDiagonal(), directions);
  for (Index row = 0; row < count; ++row) {
    equations.gradient[row] = pull(derivatives[row], pulling, all.cross);
    for (Index col = 0; col <= row; ++col) {
      equations.hessian(row, col) = equations.hessian(col, row) =
          product(derivatives[row], derivatives[col], overlaps, all.gram);
    }
  }

  for (const LineSums& own : of_starts) {
    all.gram.bottomRows(order) = own.gram;
    all.cross.bottomRows(order) = own.cross;
    Matrix coupling(order, count + 1);
    Matrix block(order, order);
    for (Index state = 0; state < order; ++state) {
      const Derivative& start = derivatives[count + state];
      for (Index col = 0; col < count + order; ++col) {
        (col < count ? coupling(state, col) : block(state, col - count)) =
            product(start, derivatives[col], overlaps, all.gram);
      }
      coupling(state, count) = pull(start, pulling, all.cross);
    }
    block.diagonal() *= 1 + tuning::kRidge;
    const Matrix root = whitener(block);
    const Matrix whitened = times(root, coupling);
    const Matrix taken = transposed_times(whitened, whitened);
    equations.hessian -= taken.topLeftCorner(count, count);
    equations.gradient -= taken.col(count).head(count);
    equations.gain_of_starts += taken(count, count);
    result.starts.push_back(transposed_times(root, whitened));
  }
  equations.loss -= equations.gain_of_starts;
  return result;
}

Index place_of_drive(const ModalForm& form, Index state, Index channel) {
  return form.H.size() + channel * form.order() + state;
}

ModalForm stepped(ModalForm form, const Linearised& around, Free free, const Vector& step) {
  const ModalForm before = form;
  Index next = 0;
  Layout(before, free).for_each_parameter(form, [&](double& value, int sign, const Derivative&) {
    value += sign * step[next++];
  });
  const Index runs = std::ssize(around.starts);
  form.starts.conservativeResizeLike(Matrix::Zero(runs, form.order()));
  for (Index run = 0; run < runs; ++run) {
    const Matrix& moves = around.starts[run];
    form.starts.row(run) +=
        (moves.col(step.size()) - moves.leftCols(step.size()).lazyProduct(step)).transpose();
  }
  return form;
}

Vector transition_slope(const ModalForm& form, const Matrix& weights) {
  ModalForm slopes = form;
  slopes.H.setZero();
  slopes.G.setZero();
  slopes.G.rightCols(form.C.rows()) = times_transposed(weights, form.C);
  slopes.C = transposed_times(form.kalman_gain(), weights);
  Index at = 0;
  for (Section& section : slopes.sections) {
    section = {section.size, -weights(at, at), -weights(at + section.size - 1, at)};
    at += section.size;
  }
  std::vector<double> all;
  Layout(form, Free::kAll)
      .for_each_parameter(
          slopes, [&](double slope, int sign, const Derivative&) { all.push_back(sign * slope); });
  return Eigen::Map<const Vector>(all.data(), std::ssize(all));
}

}  // namespace robsid::subspace
