#include "identify/choice/whole_log.hpp"

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
#include "identify/subspace/kalman_gain.hpp"
#include "identify/subspace/moesp.hpp"
#include "identify/tuning.hpp"

namespace robsid {

ROBSID_WIRE(Redundancy, column, combines)

namespace subspace {

ROBSID_WIRE(ArxForm, output_poles, input_poles, delay, offset)
ROBSID_WIRE(Wiring, delay, offset, direct, one_step)
ROBSID_WIRE(ModalForm, wiring, sections, g, c, h, starts)
ROBSID_WIRE(Noise, variance, floor, freedom)
ROBSID_WIRE(NormalEquations, hessian, gradient, loss, cells, squares, gain_of_starts)

}  // namespace subspace

namespace choice {

ROBSID_WIRE(Scaling, columns, outputs, redundant, has_pulses)

namespace {

using subspace::Estimate;
using subspace::Free;
using subspace::ModalForm;
using subspace::Noise;
using subspace::Records;

/// How each segment makes its records.
struct Reading {
  Scaling scaling;
  Matrix axes;  ///< Of the principal outputs.
  std::vector<Index> delay;

  /// The rows before its own only carry the delayed inputs.
  [[nodiscard]] Records records(const Segment& segment) const {
    const Range own = segment.own();
    const Index lead = std::min(own.begin, delay.empty() ? 0 : std::ranges::max(delay));
    Records all = subspace::PrincipalOutputs::along(
        axes, scaling.records(slice_readings(segment.window(), {own.begin - lead, own.end})));
    all.seen.leftCols(lead).setZero();
    return all;
  }
};
ROBSID_WIRE(Reading, scaling, axes, delay)

struct ArxSums {
  Matrix gram;
  double weight = 0;

  void merge(const ArxSums& later) {
    gram += later.gram;
    weight += later.weight;
  }
};
ROBSID_WIRE(ArxSums, gram, weight)

ArxSums sum_regression(const Segment& segment, const Reading& reading,
                       const subspace::ArxForm& form) {
  const Records records = reading.records(segment);
  const subspace::Arx arx(records, form);
  return {arx.gram(), arx.weight()};
}

subspace::NormalEquations linearise_segment(const Segment& segment, const Reading& reading,
                                            const ModalForm& form, const Noise& noise, Free free,
                                            Index stride) {
  const Records records = reading.records(segment);
  ModalForm started = form;
  started.starts.resize(0, 0);
  return linearise(with_best_starts(std::move(started), records), records, noise, free, stride)
      .equations;
}

/// A Hessian from every few blocks of rows will do, unless the inputs move in a few rows only.
Index safe_stride(const SegmentedLog& log, const Estimate& estimate, const Records& sample) {
  const Index stride =
      std::min(log.segmentation().rows() / tuning::kHessianRows, tuning::kMostStride);
  if (stride <= 1) return 1;
  const auto curvature = [&](Index every) -> Eigen::ArrayXd {
    return linearise(estimate.form, sample, estimate.noise, Free::kAll, every)
        .equations.hessian.diagonal();
  };
  const Eigen::ArrayXd exact = curvature(1);
  return ((curvature(stride) - exact).abs() <= 0.6 * exact).all() ? stride : 1;
}

/// The subspace model of the whole log, which shows weak modes that a sample does not.
std::optional<ModalForm> start_from_log(SegmentedLog& log, const Reading& reading,
                                        const Contest& contest, const ModalForm& like) {
  const Records& sample = contest.outputs().records();
  subspace::ArxForm plain = contest.basis().plain();
  plain.delay = reading.delay;
  ArxSums sums = log.ask<sum_regression>(reading, plain);
  subspace::Arx arx(sample, plain);
  arx.use_sums(std::move(sums.gram), sums.weight);
  const double radius = stable_radius(sample);
  subspace::Wiring wiring = like.wiring;
  if (!contest.criterion().free_run()) {
    return subspace::SubspaceStart(arx, wiring.direct, like.order())
        .form(like.order(), wiring, radius);
  }
  wiring.one_step = false;
  std::optional<ModalForm> plant = moesp_start(arx, like.order(), wiring, radius);
  if (!plant || !like.wiring.one_step) return plant;
  plant = completed(std::move(*plant), sample).form;
  const Matrix gain = fit_kalman_gain(*plant, sample, radius);
  return gain.isZero(0) ? plant : with_gain(*plant, gain);
}

}  // namespace

ModalForm refined_on_log(SegmentedLog& log, const Scaling& scaling, const Contest& contest) {
  const Contender& leader = contest.efficient_leader();
  const Records& records = contest.outputs().records();
  const subspace::Wiring& wiring = leader.estimate.form.wiring;
  const Reading reading{scaling, contest.outputs().axes(), wiring.delay};
  // What chance alone takes off the loss when all parameters are fitted.
  const double chance = static_cast<double>(leader.estimate.form.parameters()) *
                        (wiring.one_step ? 1 : leader.score.overdispersion);
  log.context().report("refining", NAN);
  Estimate start = leader.estimate;
  if (std::optional<ModalForm> form = start_from_log(log, reading, contest, start.form)) {
    // The sample favours its own fit, and so must refute the other by more than chance.
    Estimate fresh = refine(completed(std::move(*form), records), records,
                            {.free = Free::kLinear, .most_passes = 1});
    if (fresh.loss < start.loss + 3 * chance) start = std::move(fresh);
  }
  const Index stride = safe_stride(log, start, records);
  const subspace::Lineariser on_log = [&](const ModalForm& form, const Noise& noise, Free free) {
    return subspace::Linearised{log.ask<linearise_segment>(reading, form, noise, free, stride),
                                form.H.size() + form.G.size(),
                                {}};
  };
  const double radius = stable_radius(records);
  std::optional<Estimate> estimate = refine(start, on_log,
                                            {.radius = radius,
                                             .most_passes = tuning::kPassesOnLog,
                                             .tolerance = tuning::kSettledOnLog * chance,
                                             .damping = tuning::kDampingOnLog});
  if (!std::isfinite(estimate->loss)) return leader.estimate.form;
  if (estimate->form.wiring.one_step && !leader.score.unstable) {
    estimate = with_stable_plant(std::move(*estimate), on_log, radius);
  }
  return estimate ? with_best_starts(std::move(estimate->form), records) : leader.estimate.form;
}

}  // namespace choice
}  // namespace robsid
