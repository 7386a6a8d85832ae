#include "identify/choice/order_search.hpp"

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
using subspace::Free;
using subspace::ModalForm;
using subspace::Records;

class Ladder {
 public:
  Ladder(const OrderSearch& search, Context& context)
      : search_(search),
        criterion_(search.criterion),
        records_(search.outputs.records()),
        heads_(search.outputs.narrowed(criterion_.heads())),
        radius_(stable_radius(records_)),
        context_(context) {}

  std::vector<Contender> climb() {
    const Index outputs = records_.outputs.rows();
    const subspace::Wiring& wiring = search_.wiring;
    std::optional<Estimate> last = Estimate{{wiring,
                                             {},
                                             Matrix(0, wiring.channels(outputs)),
                                             Matrix(outputs, 0),
                                             Matrix::Zero(outputs, wiring.direct_channels())},
                                            subspace::Noise::gaussian(Vector::Ones(outputs))};
    int misses = 0;
    for (const Index order : orders()) {
      context_.poll();
      last = refined(order, last);
      if (!last) break;
      if (order != search_.order.value_or(order)) continue;
      if (!search_.order && order > 1 && !criterion_.affords(last->form.parameters(), order)) break;
      misses = enter(*last) ? 0 : misses + 1;
      if (misses >= search_.patience) break;
    }
    return std::move(contenders_);
  }

 private:
  /// A low order that is given is reached from below too, since that finds slow poles and delays.
  [[nodiscard]] std::vector<Index> orders() const {
    if (!search_.order) return {tuning::kOrders.begin(), tuning::kOrders.end()};
    std::vector<Index> all{*search_.order};
    while (*search_.order <= tuning::kMostGrownOrder && all[0] > 1) {
      all.insert(all.begin(), all[0] - 1);
    }
    return all;
  }

  [[nodiscard]] subspace::RefineOptions effort(int passes) const {
    const double tolerance = std::max(tuning::kSettledLoss * overdispersion_,
                                      tuning::kSettledShare * records_.seen.sum());
    return {Free::kAll, radius_, passes, tolerance};
  }

  /// `lower` with one more real pole, which shows in the outputs as its errors mostly do.
  [[nodiscard]] std::optional<Estimate> grown(const Estimate& lower) const {
    const Index order = lower.form.order();
    const Vector scale = lower.noise.variance.cwiseSqrt();
    const Matrix errors = scale.cwiseInverse().asDiagonal() *
                          residuals(lower.form, records_).cwiseProduct(records_.seen);
    Matrix c(errors.rows(), order + 1);
    c << lower.form.C, symmetric_eigen(errors.lazyProduct(errors.transpose()))
                           .vectors.rightCols(1)
                           .cwiseProduct(scale);
    Matrix f = Matrix::Zero(order + 1, order + 1);
    f.topLeftCorner(order, order) = lower.form.transition();
    std::optional<Estimate> best;
    for (const double power : {0.0, 1.0 / 3, 2.0 / 3}) {
      f(order, order) = std::exp(-std::pow(static_cast<double>(records_.rows()), -power));
      std::optional<ModalForm> form = modal_form(f, c, lower.form.wiring, radius_);
      if (!form) continue;
      Estimate trial = completed(std::move(*form), records_);
      if (!best || trial.loss < best->loss) best = std::move(trial);
    }
    return best;
  }

  [[nodiscard]] std::optional<Estimate> refined(Index order,
                                                const std::optional<Estimate>& lower) const {
    std::optional<Estimate> best;
    const auto consider = [&](Estimate start, int passes) {
      start = refine(std::move(start), records_, effort(passes));
      if (std::isfinite(start.loss) && (!best || start.loss < best->loss)) best = std::move(start);
    };
    if (std::optional<ModalForm> form = search_.start.form(order, search_.wiring, radius_)) {
      consider(completed(std::move(*form), records_), tuning::kOpeningPasses);
    }
    if (lower && lower->form.order() + 1 == order && order <= tuning::kMostGrownOrder) {
      if (std::optional<Estimate> start = grown(*lower)) {
        consider(std::move(*start), tuning::kOpeningPasses);
      }
    }
    if (!best) return best;
    if (!best->settled) best = refine(std::move(*best), records_, effort(tuning::kRefiningPasses));
    if (!search_.moves_delays || order > tuning::kMostDelayedOrder) return best;
    const double overdispersion =
        subspace::overdispersion(residuals(best->form, records_), records_.seen);
    const double price = criterion_.price(1, overdispersion) * criterion_.cells();
    return search_delays(std::move(*best), records_, effort(tuning::kRefiningPasses), price);
  }

  /// What the criterion sees of a predictor that was fitted to `rows`.
  [[nodiscard]] std::optional<ModalForm> judged(const Estimate& estimate,
                                                const Records& narrow) const {
    return criterion_.free_run() ? free_running(estimate.form, narrow) : estimate.form;
  }

  /// Scores a predictor and, if its plant is unstable, the nearest stable one. Returns whether the
  /// criterion has fallen.
  bool enter(const Estimate& estimate) {
    const Estimate of_heads = refine(estimate, heads_, effort(tuning::kHeldOutPasses));
    const bool unstable = is_unstable(estimate);
    bool better = false;
    if (!unstable || search_.may_be_unstable) better = enter(estimate, of_heads, unstable);
    if (!unstable || !search_.may_be_stabilised) return better;
    const std::optional<Estimate> stable =
        with_stable_plant(estimate, lineariser(records_), radius_);
    const std::optional<Estimate> stable_heads =
        with_stable_plant(of_heads, lineariser(heads_), radius_);
    return (stable && enter(*stable, stable_heads.value_or(of_heads), false)) || better;
  }

  bool enter(const Estimate& estimate, const Estimate& of_heads, bool unstable) {
    const Records& all = criterion_.records();
    const std::optional<ModalForm> narrow = judged(estimate, records_);
    std::optional<ModalForm> part = judged(of_heads, heads_);
    if (!narrow || !part) return false;
    std::optional<ModalForm> whole = search_.outputs.widened(*narrow, all);
    part = search_.outputs.widened(std::move(*part), criterion_.heads());
    Score score = criterion_.score(structure_of(*whole), whole->parameters(),
                                   residuals(*whole, all), residuals(*part, all));
    score.unstable = unstable;
    if (criterion_.free_run()) {
      if (!search_.order)
        score.uncertainty =
            step_uncertainty(*narrow, records_, search_.outputs.narrowed_variance(score.fitted));
    } else if (const auto free = unstable ? std::nullopt : free_running(estimate.form, records_)) {
      score.free_run = criterion_.log_variance(residuals(search_.outputs.widened(*free, all), all));
    }
    if (criterion_.free_run() != estimate.form.wiring.one_step) {
      overdispersion_ = score.overdispersion;
    }
    const double value = criterion_.value(score, score.overdispersion);
    const bool better = std::ranges::all_of(contenders_, [&](const Contender& other) {
      return value < criterion_.value(other.score, score.overdispersion);
    });
    contenders_.push_back({estimate, *narrow, std::move(*whole), std::move(score)});
    return better;
  }

  [[nodiscard]] bool is_unstable(const Estimate& estimate) const {
    return estimate.form.wiring.one_step &&
           pole_beyond(estimate.form.plant_transition(), radius_).has_value();
  }

  const OrderSearch& search_;
  const Criterion& criterion_;
  const Records& records_;
  Records heads_;
  double radius_;
  Context& context_;
  double overdispersion_ = 1;  // of the errors that the last refinement left
  std::vector<Contender> contenders_;
};

}  // namespace

std::vector<Contender> search_orders(const OrderSearch& search, Context& context) {
  return Ladder(search, context).climb();
}

double stable_radius(const Records& records) {
  return 1 - tuning::kSlowestDecay / static_cast<double>(records.rows());
}

Structure structure_of(const ModalForm& form) {
  return {.delay = form.wiring.delay,
          .offset = form.wiring.offset,
          .direct = form.wiring.direct,
          .order = form.order()};
}

}  // namespace robsid::choice
