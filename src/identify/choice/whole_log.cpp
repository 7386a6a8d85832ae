#include "identify/choice/whole_log.hpp"

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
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

ROBSID_WIRE(Scaling, columns, outputs, redundant)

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

/// The whole log shows weak modes that a sample does not. So its own subspace model is the better
/// start, unless the sample refutes it by more than `doubt` of its loss.
Estimate better_start(SegmentedLog& log, const Reading& reading, const Contest& contest,
                      const Estimate& of_sample, double doubt) {
  const Records& records = contest.outputs().records();
  subspace::ArxForm form = contest.basis().plain();
  form.delay = reading.delay;
  ArxSums sums = log.ask<sum_regression>(reading, form);
  subspace::Arx arx(records, form);
  arx.use_sums(std::move(sums.gram), sums.weight);
  const subspace::Wiring& wiring = of_sample.form.wiring;
  const Index order = of_sample.form.order();
  const double radius = stable_radius(records);
  std::optional<ModalForm> start =
      subspace::SubspaceStart(arx, wiring.direct, order).form(order, wiring, radius);
  if (!start) return of_sample;
  const Noise wide{Vector::Ones(records.outputs.rows()), records.floor, tuning::kFreedom};
  Estimate fresh =
      refine({std::move(*start), wide}, records, {.free = Free::kLinear, .most_passes = 1});
  fresh.noise = of_sample.noise;
  fresh = refine(std::move(fresh), records, {.free = Free::kLinear, .most_passes = 1});
  return fresh.loss < of_sample.loss + doubt ? fresh : of_sample;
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
  const Estimate start = better_start(log, reading, contest, leader.estimate, 2 * chance);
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
                                             .tolerance = tuning::kSettledOnLog * chance});
  if (!std::isfinite(estimate->loss)) return leader.estimate.form;
  if (wiring.one_step && !leader.score.unstable) {
    estimate = with_stable_plant(std::move(*estimate), on_log, radius);
  }
  return estimate ? with_best_starts(std::move(estimate->form), records) : leader.estimate.form;
}

}  // namespace choice
}  // namespace robsid
