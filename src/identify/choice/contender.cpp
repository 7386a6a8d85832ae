#include "identify/choice/contender.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/linalg.hpp"
#include "identify/choice/uncertainty.hpp"
#include "identify/stability.hpp"
#include "identify/subspace/dead_time.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::Estimate;
using subspace::ModalForm;
using subspace::Records;

subspace::RefineOptions effort(const Records& records, double overdispersion, int passes) {
  return {.radius = stable_radius(records),
          .most_passes = passes,
          .tolerance = std::max(
              tuning::kSettledLoss * overdispersion,
              std::min(tuning::kSettledShare * records.seen.sum(),
                       tuning::kMostSettled * static_cast<double>(records.outputs.rows())))};
}

/// `lower` with one more real pole, which shows in the outputs as its errors mostly do.
std::optional<Estimate> grown(const Estimate& lower, const Records& records) {
  const Index order = lower.form.order();
  const Vector scale = lower.noise.variance.cwiseSqrt();
  const Matrix errors =
      scale.cwiseInverse().asDiagonal() * residuals(lower.form, records).cwiseProduct(records.seen);
  const Vector shape = symmetric_eigen(errors.lazyProduct(errors.transpose())).vectors.rightCols(1);
  Matrix c(errors.rows(), order + 1);
  c << lower.form.C, shape.cwiseProduct(scale);
  Matrix f = Matrix::Zero(order + 1, order + 1);
  f.topLeftCorner(order, order) = lower.form.transition();
  std::optional<Estimate> best;
  for (const double power : {0.0, 1.0 / 3, 2.0 / 3}) {
    f(order, order) = std::exp(-std::pow(static_cast<double>(records.rows()), -power));
    std::optional<ModalForm> form = modal_form(f, c, lower.form.wiring, stable_radius(records));
    if (!form) continue;
    Estimate trial = completed(std::move(*form), records);
    if (!best || trial.loss < best->loss) best = std::move(trial);
  }
  return best;
}

/// From fits to all rows and to their `heads`, both on the principal outputs.
std::optional<Contender> scored(const Family& family, const Estimate& estimate,
                                const ModalForm& of_heads, const Records& heads, bool unstable) {
  const Criterion& criterion = family.criterion;
  const subspace::PrincipalOutputs& outputs = family.outputs;
  const Records& all = criterion.records();
  const auto judged = [&](const ModalForm& form, const Records& rows) {
    return criterion.free_run() ? free_running(form, rows) : form;
  };
  std::optional<ModalForm> narrow = judged(estimate.form, outputs.records());
  const std::optional<ModalForm> part = judged(of_heads, heads);
  if (!narrow || !part) return std::nullopt;
  ModalForm whole = outputs.widened(*narrow, all);
  const subspace::Wiring& wiring = whole.wiring;
  Score score = criterion.score({.delay = wiring.delay,
                                 .offset = wiring.offset,
                                 .direct = wiring.direct,
                                 .order = whole.order()},
                                whole.parameters(), residuals(whole, all),
                                residuals(outputs.widened(*part, criterion.heads()), all));
  score.unstable = unstable;
  if (criterion.free_run() && !family.order) {
    score.uncertainty =
        step_uncertainty(*narrow, outputs.records(), outputs.narrowed_variance(score.fitted));
  }
  if (!criterion.free_run() && !unstable) {
    const std::optional<ModalForm> free = free_running(estimate.form, outputs.records());
    if (free) score.free_run = criterion.log_variance(residuals(outputs.widened(*free, all), all));
  }
  return Contender{estimate, std::move(*narrow), std::move(whole), std::move(score)};
}

}  // namespace

Refined stateless(const Family& family) {
  const Index outputs = family.outputs.records().outputs.rows();
  const subspace::Wiring& wiring = family.wiring;
  return {{{wiring,
            {},
            Matrix(0, wiring.channels(outputs)),
            Matrix(outputs, 0),
            Matrix::Zero(outputs, wiring.direct_channels())},
           subspace::Noise::gaussian(Vector::Ones(outputs))}};
}

std::optional<Refined> fit_order(const Family& family, Index order, const Refined& lower) {
  const Records& records = family.outputs.records();
  const auto passes = [&](int most) { return effort(records, lower.overdispersion, most); };
  std::optional<Estimate> best;
  const auto consider = [&](Estimate start) {
    start = refine(std::move(start), records, passes(tuning::kOpeningPasses));
    if (std::isfinite(start.loss) && (!best || start.loss < best->loss)) best = std::move(start);
  };
  if (auto form = family.start.form(order, family.wiring, stable_radius(records))) {
    consider(completed(std::move(*form), records));
  }
  const bool grows = lower.estimate.form.order() + 1 == order && order <= tuning::kMostGrownOrder;
  if (grows && (family.leads || !best)) {
    if (auto start = grown(lower.estimate, records)) consider(std::move(*start));
  }
  if (!best) return std::nullopt;
  if (!best->settled) best = refine(std::move(*best), records, passes(tuning::kRefiningPasses));
  const double overdispersion =
      subspace::overdispersion(residuals(best->form, records), records.seen);
  if (family.moves_delays && order <= tuning::kMostDelayedOrder) {
    const double price = family.criterion.price(1, overdispersion) * family.criterion.cells();
    best = search_delays(std::move(*best), records, passes(tuning::kRefiningPasses), price);
  }
  return Refined{std::move(*best), overdispersion};
}

std::vector<Contender> contenders_from(const Family& family, const Refined& refined) {
  const Records& records = family.outputs.records();
  const Records heads = family.outputs.narrowed(family.criterion.heads());
  const double radius = stable_radius(records);
  const Estimate& estimate = refined.estimate;
  const Estimate of_heads =
      refine(estimate, heads, effort(records, refined.overdispersion, tuning::kHeldOutPasses));
  std::vector<Contender> found;
  const auto enter = [&](const Estimate& whole, const Estimate& part, bool unstable) {
    if (auto own = scored(family, whole, part.form, heads, unstable))
      found.push_back(std::move(*own));
  };
  const bool unstable =
      family.wiring.one_step && pole_beyond(estimate.form.plant_transition(), radius).has_value();
  if (!unstable || family.may_be_unstable) enter(estimate, of_heads, unstable);
  if (!unstable || !family.may_be_stabilised) return found;
  if (const auto stable = with_stable_plant(estimate, lineariser(records), radius)) {
    enter(*stable, with_stable_plant(of_heads, lineariser(heads), radius).value_or(of_heads),
          false);
  }
  return found;
}

double stable_radius(const Records& records) {
  return 1 - tuning::kSlowestDecay / static_cast<double>(records.rows());
}

}  // namespace robsid::choice
