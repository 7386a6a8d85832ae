#include "identify/robust/instruments.hpp"

#include <array>
#include <cmath>

#include "core/linalg.hpp"
#include "solve/conditioning.hpp"

namespace robsid::robust {
namespace {

/// A reading's error enters one residual and then leaves the next with the opposite sign.
bool shows_reading_noise(const HealthySample& sample) {
  const double lowest = autocorrelation(sample, sample.steps.setting().lags).minCoeff();
  return lowest < -std::max(0.05, 3.5 / std::sqrt(static_cast<double>(count(sample.kept))));
}

/// Lays out the kept steps that have enough more kept steps right before them in their segment.
StepCensus lay_out_longer(Segment& segment, const Structure& longer) {
  SegmentState& state = segment.edit();
  const Index extra = longer.lags - state.own.structure.lags;
  const Marks& kept = SegmentTrial::of(segment).trial.kept;
  std::vector<Range> found;
  Index step = 0;
  for (const Range& stretch : state.own.rows) {
    for (Index row = stretch.begin, streak = 0; row < stretch.end; ++row) {
      streak = kept[step++] ? streak + 1 : 0;
      if (streak == extra + 1) found.push_back({row, row});
      if (streak > extra) ++found.back().end;
    }
  }
  state.longer = {longer, std::move(found)};
  return StepCensus::of(segment, kLongerSteps);
}

ResidualSums even_sums(const StepSet& steps, Range stretch, const Matrix& coef) {
  const Weigh evenly = [](const Block& block, double* out) { std::fill_n(out, block.count, 1.0); };
  const ResidualSumsPass pass(coef, stretch, evenly);
  return pass.finish(steps.run(pass));
}

ResidualSums sum_longer(const Segment& segment, const Setting& setting, const Matrix& coef) {
  const SegmentStepSet longer(segment, setting, kLongerSteps);
  return even_sums(longer.steps, {0, longer.steps.size()}, coef);
}

/// Two-stage least squares, in the standard form of a structure with more lags. Coefficients are
/// on the centred and scaled regressors of the model's own structure.
class TwoStage {
 public:
  TwoStage(const Problem& narrow, const Problem& wide, Matrix start) : start_(std::move(start)) {
    const Matrix& unbasis = wide.setting.form.unbasis;
    const Index n = start_.rows();
    const Index own = n * narrow.structure.lags;
    const Index inputs = std::ssize(narrow.dataset.inputs) * narrow.structure.input_lags;
    regressors_.resize(start_.cols(), unbasis.cols());
    regressors_.topRows(own) = unbasis.topRows(own);
    regressors_.middleRows(own, inputs) = unbasis.middleRows(n * wide.structure.lags, inputs);
    const Index last = start_.cols() - own - inputs;  // of D and the offset
    regressors_.bottomRows(last) = unbasis.bottomRows(last);
    for (const Redundancy& redundant : narrow.setting.form.redundant) {
      regressors_.row(redundant.column).setZero();
    }
    instruments_ = unbasis.bottomRows(unbasis.rows() - own);
  }

  [[nodiscard]] ResidualSums sums(const StepSet& steps, Range stretch) const {
    return even_sums(steps, stretch, on_wide(start_));
  }

  [[nodiscard]] ResidualSums sums(const Problem& wide) const {
    return wide.source.log().ask<sum_longer>(wide.setting, on_wide(start_));
  }

  /// Plain least squares is the case where the regressors are their own instruments.
  [[nodiscard]] Matrix solve(const ResidualSums& sums, bool instrumented) const {
    const Matrix& used = instrumented ? instruments_ : regressors_;
    const Matrix axes = times(soft_whitener(times_transposed(times(used, sums.gram), used)), used);
    const Matrix seen = times_transposed(times(regressors_, sums.gram), axes);
    const Matrix root = soft_whitener(times_transposed(seen, seen));
    const Matrix pull = times_transposed(times_transposed(sums.cross, axes), times(root, seen));
    return start_ + times(pull, root);
  }

  [[nodiscard]] Matrix on_wide(const Matrix& coef) const { return times(coef, regressors_); }

 private:
  static Matrix soft_whitener(Matrix gram) {
    gram.diagonal().array() += 1e-12 * gram.trace();
    return whitener(gram);
  }

  Matrix start_;
  Matrix regressors_;
  Matrix instruments_;
};

/// Each state's squared errors over `fold`: of single steps in the first column, and of free runs
/// of up to 20 steps in the second. A run's error is its residuals, passed through A.
Matrix prediction_errors(const StepSet& steps, const TwoStage& stage, const Matrix& coef,
                         Index lags, Range fold) {
  constexpr Index kHorizon = 20;
  const Index n = coef.rows();
  const Matrix residual = residuals(steps, stage.on_wide(coef), fold);
  Matrix squares = Matrix::Zero(n, 2);
  squares.col(0) = residual.middleCols(fold.begin, fold.size()).rowwise().squaredNorm();
  Vector past(n * (kHorizon + lags));  // newest first, so it fills from the back
  for (Index start = fold.begin; start < fold.end; start += kHorizon / 4) {
    past.setZero();
    for (Index k = 0; k < std::min(kHorizon, fold.end - start); ++k) {
      if (k > 0 && !steps.linked[start + k]) break;
      const Index at = n * (kHorizon - 1 - k);
      for (Index state = 0; state < n; ++state) {
        const double error = residual(state, start + k) +
                             coef.row(state).head(n * lags).dot(past.segment(at + n, n * lags));
        past[at + state] = error;
        squares(state, 1) += error * error;
      }
    }
  }
  return squares;
}

bool predicts_better(const StepSet& steps, const TwoStage& stage, Index lags) {
  const auto [size, p, n] = steps.shape();
  const ResidualSums all = stage.sums(steps, {0, size});
  const Matrix rounding = steps.setting().rounding.replicate(1, 2) * static_cast<double>(size);
  std::array<Matrix, 2> total{rounding, rounding};
  const auto change = [](const Matrix& before, const Matrix& after) {
    return 2 * (after.array() / before.array()).log().mean();
  };
  int wins = 0;
  for (const Range& fold : folds(Marks(size, 1), 4)) {
    const ResidualSums own = stage.sums(steps, fold);
    const ResidualSums rest{all.gram - own.gram, all.cross - own.cross, {}};
    const Matrix plain = prediction_errors(steps, stage, stage.solve(rest, false), lags, fold);
    const Matrix refit = prediction_errors(steps, stage, stage.solve(rest, true), lags, fold);
    wins += change(plain + rounding, refit + rounding) < 0 ? 1 : 0;
    total[0] += plain;
    total[1] += refit;
  }
  return wins >= 3 && change(total[0], total[1]) < -0.01;
}

}  // namespace

std::optional<Matrix> refit_with_instruments(const Problem& problem, const Screening& screening,
                                             const HealthySample& sample) {
  if (problem.setting.known.any() || !shows_reading_noise(sample)) return {};
  const Index extra = problem.structure.lags + 1;
  Structure longer = problem.structure;
  longer.lags += extra;
  longer.input_lags += extra;
  SegmentedLog& log = problem.source.log();
  SegmentSource source(log, longer, kLongerSteps, log.ask<lay_out_longer>(longer));
  const auto [usable, regressors, states] = source.shape();
  if (usable < std::max(10 * regressors, screening.kept / 4)) return {};

  const Problem wide(std::move(source), problem.survey, {});
  Frame frame = problem.setting.form.frame;
  const TwoStage stage(problem, wide, times(screening.law.coef, *frame.basis));
  if (!predicts_better(wide.steps.select(wide.sample), stage, problem.structure.lags)) return {};
  frame.basis.reset();
  return original_coefficients(problem.source, frame, stage.solve(stage.sums(wide), true));
}

}  // namespace robsid::robust
