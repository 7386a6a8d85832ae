#include "identify/choice/consensus.hpp"

#include <algorithm>
#include <cmath>

#include "identify/choice/uncertainty.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::ModalForm;
using subspace::Records;

/// The records with the last rows' inputs played backwards after them, on top of `steps`, and
/// outputs of zero.
Records continued(const Records& records, const Matrix& steps) {
  const Index more = steps.cols();
  const Index rows = records.rows() + more;
  Records probe{Matrix::Zero(records.outputs.rows(), rows),
                Matrix::Ones(records.outputs.rows(), rows), Matrix(records.inputs.rows(), rows),
                records.floor, records.runs};
  probe.seen.leftCols(records.rows()) = records.seen;
  probe.inputs.leftCols(records.rows()) = records.inputs;
  probe.inputs.rightCols(more) = records.inputs.rightCols(more).rowwise().reverse() + steps;
  probe.runs.back().end = rows;
  return probe;
}

}  // namespace

Consensus::Consensus(std::span<const Contender> contenders, const Criterion& criterion,
                     const subspace::PrincipalOutputs& outputs, double overdispersion)
    : contenders_(contenders),
      criterion_(criterion),
      outputs_(outputs),
      overdispersion_(overdispersion) {
  const Records& records = criterion.records();
  const double temperature =
      std::min(tuning::kMostTemperature, (2 + tuning::kTemperature * (overdispersion - 1)) /
                                             static_cast<double>(records.rows()));
  Eigen::ArrayXd values(contenders.size());
  for (Index k = 0; k < values.size(); ++k) {
    values[k] = criterion.value(contenders[k].score, overdispersion);
  }
  Index best = 0;
  Eigen::ArrayXd weights = ((values.minCoeff(&best) - values) / temperature).exp();
  for (Index k = 0; k < weights.size(); ++k) {
    if (weights[k] < tuning::kLeastWeight || contenders[k].score.unstable) weights[k] = 0;
  }
  weights /= weights.sum();
  probe_ = continued(records, staircase(contenders[best].judged, records).inputs);
  Matrix mean = probe_.outputs;
  for (Index k = 0; k < weights.size(); ++k) {
    if (weights[k] > 0) mean -= weights[k] * residuals(contenders[k].judged, probe_);
  }
  probe_.outputs = std::move(mean);
  // Until its dead time has passed, a model runs on inputs that it had to guess.
  for (Index k = 0; k < weights.size(); ++k) {
    const Index guessed = weights[k] > 0 ? std::ranges::max(contenders[k].judged.wiring.delay) : 0;
    for (const Range& run : records.runs) {
      probe_.seen.middleCols(run.begin, std::min(guessed, run.size())).setZero();
    }
  }
  variance_ = subspace::error_variance(records.outputs - probe_.outputs.leftCols(records.rows()),
                                       records.seen, records.floor);
  // The mean is itself an estimate, with about the error of the best contender.
  const auto parameters = static_cast<double>(contenders[best].score.parameters);
  uncertainty_ = parameters * overdispersion / criterion.cells();
  tolerance_ = std::min(tuning::kMostDistance, tuning::kDistance * uncertainty_);
}

double Consensus::distance(const Matrix& errors) const {
  const Index rows = criterion_.records().rows();
  const auto seen = probe_.seen.leftCols(errors.cols());
  const Matrix squares = errors.cwiseAbs2().cwiseProduct(seen);
  // Beyond the log, no model can be trusted to within the noise of a very precise one.
  const Eigen::ArrayXd later = squares.rightCols(errors.cols() - rows).rowwise().sum().array() /
                               (variance_.array() + tuning::kHarmlessDoubt);
  return (squares.leftCols(rows).rowwise().sum().array() / variance_.array() + later).sum() /
         seen.sum();
}

bool Consensus::accepts(const Matrix& errors, double slack) const {
  const Matrix& read = criterion_.records().outputs;
  return distance(probe_.outputs.leftCols(read.cols()) - (read - errors)) <=
         tuning::kOneLagDistance * uncertainty_ + slack;
}

Matrix Consensus::errors_of(const ModalForm& form) const {
  return residuals(outputs_.widened(form, probe_), probe_);
}

ModalForm Consensus::imitated(ModalForm start) const {
  const Records narrow = outputs_.narrowed(probe_);
  const Vector variance = outputs_.narrowed_variance(variance_);
  const subspace::RefineOptions effort{
      .radius = stable_radius(criterion_.records()),
      .most_passes = tuning::kImitatingPasses,
      .tolerance = tuning::kImitatingTolerance * tolerance_ * narrow.seen.sum()};
  return refine({std::move(start), subspace::Noise::gaussian(variance)}, narrow, effort).form;
}

std::vector<const Contender*> Consensus::hopefuls() const {
  std::vector<const Contender*> found;
  for (const Contender& contender : contenders_) {
    if (!contender.score.unstable) found.push_back(&contender);
  }
  // One that fits the log clearly worse than the mean does cannot come near it.
  const auto misfit = [&](const Contender* contender) {
    return contender->score.fitted.cwiseQuotient(variance_).mean();
  };
  const double limit =
      std::max(misfit(std::ranges::min(found, {}, misfit)), 1.0) + tuning::kHopeless * tolerance_;
  std::erase_if(found, [&](const Contender* contender) { return misfit(contender) > limit; });
  std::ranges::stable_sort(found, {}, [&](const Contender* contender) {
    return std::pair(contender->judged.order(), contender->merit(criterion_, overdispersion_));
  });
  return found;
}

ModalForm Consensus::lowest_order(Context& context) const {
  const std::vector<const Contender*> ladder = hopefuls();
  ModalForm nearest = ladder[0]->free;
  double least = HUGE_VAL;
  for (auto first = ladder.begin(); first != ladder.end();) {
    context.poll();
    const Contender& best = **first;
    for (; first != ladder.end() && (*first)->free.order() == best.free.order(); ++first) {
      if (distance(errors_of((*first)->free)) <= tolerance_) return (*first)->free;
    }
    ModalForm moved = imitated(best.free);
    const double away = distance(errors_of(moved));
    if (away <= tolerance_) return moved;
    const double cost = away + criterion_.charge(best.score, overdispersion_);
    if (!(cost < least)) continue;
    least = cost;
    nearest = std::move(moved);
  }
  return nearest;
}

ModalForm Consensus::simplest(bool may_drop_direct, Context& context) const {
  ModalForm form = lowest_order(context);
  if (!may_drop_direct || !form.wiring.direct) return form;
  ModalForm without = form;
  without.wiring.direct = false;
  without.H = form.H.leftCols(without.wiring.direct_channels());
  without = imitated(std::move(without));
  return distance(errors_of(without)) <= tolerance_ ? without : form;
}

}  // namespace robsid::choice
