#include <fmt/core.h>

#include <cmath>

#include "core/linalg.hpp"
#include "core/words.hpp"
#include "identify/robust/diagnosis.hpp"

namespace robsid::robust {
namespace {

/// The share of a signal's spread that the other signals do not explain, all its lags together.
/// It is 1 for a signal with a redundant lag, which has a notice of its own.
double own_share(const Problem& problem, const std::vector<Tap>& taps, Index column,
                 const Detector& detector, Index kept) {
  const StandardForm& form = problem.setting.form;
  Vector error = Vector::Zero(detector.leverage.rows());
  double scale = 0;
  for (Index tap = 0; tap < std::ssize(taps); ++tap) {
    if (taps[tap].column != column) continue;
    if (std::ranges::count(form.redundant, tap, &Redundancy::column) > 0) return 1;
    error += detector.leverage.col(tap);
    scale = form.frame.scale[tap];
  }
  return scale / (error.norm() * std::sqrt(static_cast<double>(kept)));
}

/// For each input, the share of its unforeseen moves that follow the last step's residual.
Vector feedback_shares(const Problem& problem, const HealthySample& sample, const Law& law) {
  const Kernels& kernel = kernels();
  const auto [size, p, n] = sample.steps.shape();
  const Index m = std::ssize(problem.dataset.inputs);
  const StepTable& table = sample.steps.table();
  const Matrix newest = problem.setting.form.unbasis.middleRows(n * problem.structure.lags, m);
  Matrix inputs = Matrix::Zero(m, table.blocks() * kBlock + 1);
  Matrix lines = Matrix::Zero(m, kBlock);
  for (Index index = 0; index < table.blocks(); ++index) {
    const Block block = table.block(index);
    kernel.multiply(lines.data(), newest.data(), m, block.z, p, block.width);
    inputs.middleCols(block.first, kBlock) = lines;
  }
  // Regresses the next inputs on each step's regressors and residuals, in that order.
  const Index width = p + n + m;
  Matrix sums = Matrix::Zero(width, width);
  Matrix panel(width, kBlock);
  Eigen::RowVectorXd usable(kBlock);
  double pairs = 0;
  for (Index index = 0; index < table.blocks(); ++index) {
    const Block block = table.block(index);
    for (Index t = 0, step = block.first; t < kBlock; ++t, ++step) {
      usable[t] = step + 1 < size && sample.kept[step] && sample.steps.linked[step + 1] ? 1 : 0;
    }
    pairs += usable.sum();
    panel.topRows(p) = Eigen::Map<const Matrix>(block.z, p, kBlock);
    panel.middleRows(p, n) = sample.residual.middleCols(block.first, kBlock);
    panel.bottomRows(m) = inputs.middleCols(block.first + 1, kBlock);
    kernel.scale(panel.data(), panel.data(), width, usable.data(), block.width);
    kernel.gram(sums.data(), panel.data(), panel.data(), width, block.width);
  }
  sums.diagonal().head(p).array() += 1e-9 * (pairs + 1);
  sums.diagonal().segment(p, n) += law.variance;
  const Matrix explained =
      times_transposed(sums.bottomLeftCorner(m, p + n), whitener(sums.topLeftCorner(p + n, p + n)));
  const Vector total = sums.diagonal().tail(m);
  const Vector unforeseen = total - explained.leftCols(p).rowwise().squaredNorm();
  const double by_chance = static_cast<double>(2 * n + 10) / (pairs - static_cast<double>(p));
  if (by_chance <= 0) return Vector::Zero(m);
  return explained.rightCols(n).rowwise().squaredNorm().array() /
             (unforeseen + 1e-8 * total).array().max(1e-300) -
         by_chance;
}

}  // namespace

std::vector<Notice> excitation_notices(const Problem& problem, const HealthySample& sample,
                                       const Screening& screening, const Detector& detector) {
  const Dataset& dataset = problem.dataset;
  const Index n = std::ssize(dataset.states);
  const Index m = std::ssize(dataset.inputs);
  const Index kept = screening.kept;
  const std::vector<Tap> taps = regressor_taps(problem.structure, n, m);
  Notice rare{"barely-excited", ""};
  Notice dependent{"barely-excited", ""};
  Notice fed_back{"feedback", ""};
  const Vector feedback = m > 0 ? feedback_shares(problem, sample, screening.law) : Vector();
  for (Index column = 0; column < n + m; ++column) {
    const std::string& name = column < n ? dataset.states[column] : dataset.inputs[column - n];
    const Index changes = problem.columns[column].changes;
    if (changes == 0) continue;
    if (changes <= 2) {
      rare.columns.push_back(name);
    } else if (own_share(problem, taps, column, detector, kept) < 0.01) {
      dependent.columns.push_back(name);
    }
    if (column >= n && feedback[column - n] > 0.1) fed_back.columns.push_back(name);
  }

  std::vector<Notice> notices;
  const auto add = [&](Notice notice, std::string_view text) {
    if (notice.columns.empty()) return;
    notice.message = fmt::format("{}: {}", text, listed(notice.columns)) + '.';
    notices.push_back(std::move(notice));
  };
  add(std::move(rare),
      "The effect of a signal that changes only once or twice rests on those moves");
  add(std::move(dependent),
      "The effect of a signal is poorly known where the others explain over 99% of its spread");
  add(std::move(fed_back),
      "An input that answers the states, as under feedback, shows its effect only by its other "
      "moves");
  const Index regressors = screening.law.coef.cols();
  if (kept < 10 * regressors) {
    notices.push_back(
        {"few-steps",
         fmt::format("Only {} to fit {} per state; with fewer than ten steps for each, "
                     "the model and its flags are uncertain.",
                     counted(kept, "healthy step"), counted(regressors, "coefficient"))});
  }
  return notices;
}

}  // namespace robsid::robust
