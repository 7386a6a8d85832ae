#include "identify/robust/diagnosis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/words.hpp"
#include "identify/robust/admission.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

std::string hold_text(const Hold& hold) {
  const std::string rows = counted(hold.count, "row");
  return hold.frozen ? fmt::format("repeats its last reading in {}", rows)
                     : fmt::format("reads exactly {:.6g} in {}", hold.value, rows);
}

/// The share of the sample's steps that are flagged and yet follow one other model, with little
/// more noise than the kept ones have.
double share_of_rival(const HealthySample& sample, const Law& law) {
  const StepSet& steps = sample.steps;
  Marks rival = sample.flagged;
  for (Index step = 0; step < steps.size(); ++step)
    rival[step] &= steps.prior[step] == Prior::kOpen;
  if (count(rival) < std::max(steps.size() / 5, 3 * steps.shape().regressors)) return 0;
  // The steps from one model to the other belong to neither.
  const Trial first = try_steps(steps, rival, law.coef);
  for (Index step = 0; step < steps.size(); ++step) rival[step] &= !first.fails(step);
  const Law second = learn(steps, rival, first.law.coef);
  const double growth = (second.variance.array() / law.variance.array()).maxCoeff();
  return growth < 4 ? ratio(count(rival), steps.size()) : 0;
}

}  // namespace

std::vector<Notice> reading_notices(const std::vector<std::string>& states, const Survey& survey,
                                    const Screening& screening) {
  std::vector<Notice> notices;
  const auto add = [&](std::string kind, Index state, const std::string& text) {
    notices.push_back(
        {std::move(kind), fmt::format("\"{}\" {}", states[state], text), {states[state]}});
  };
  for (Index state = 0; state < std::ssize(states); ++state) {
    const double resolution = survey.columns[state].resolution;
    if (resolution == 0) continue;
    add("quantised", state,
        fmt::format("is quantised or held, and moves by about {:.3g} at a time; smaller "
                    "disturbances cannot be seen.",
                    resolution));
  }
  for (const Hold* hold : screening.stuck) {
    add(hold->frozen ? "frozen" : "clipped", hold->state,
        hold_text(*hold) +
            (hold->frozen ? ", as a frozen sensor or logger does"
                          : ", as a clipped sensor or a placeholder does") +
            "; those steps are flagged.");
  }
  for (const Hold* hold : screening.lasting) {
    if (!hold->frozen && survey.columns[hold->state].resolution > 0) continue;
    add(hold->frozen ? "frozen" : "clipped", hold->state,
        hold_text(*hold) + "; too few steps would be left without them, so they are fitted.");
  }
  return notices;
}

std::vector<Notice> minority_notices(const Screening& screening) {
  if (2 * screening.flagged <= screening.steps) return {};
  return {
      {"mostly-flagged", fmt::format("{:.0f}% of the steps are flagged, so the model is that of a "
                                     "minority; check that those steps are the healthy ones.",
                                     100 * ratio(screening.flagged, screening.steps))}};
}

std::vector<Notice> flag_notices(const HealthySample& sample, const Screening& screening) {
  std::vector<Notice> notices = minority_notices(screening);
  if (const double share = share_of_rival(sample, screening.law); share > 0) {
    notices.push_back(
        {"two-models",
         fmt::format("A second model explains {:.0f}% of the steps, all flagged, about "
                     "as well as this one explains the rest; the plant may have two "
                     "regimes, and the log cannot say which is healthy.",
                     100 * share)});
  }
  if (screening.own_tail > 0) {
    notices.push_back(
        {"nonlinear", fmt::format("Large residuals that follow the operating point, as where a "
                                  "plant switches or is not linear, are fitted and not dropped "
                                  "({}).",
                                  counted(screening.own_tail, "step"))});
  }
  return notices;
}

Matrix standard_errors(const Problem& problem, const HealthySample& sample,
                       const Detector& detector, std::vector<Notice>& notices) {
  constexpr Index kLags = 5;
  Vector spread = Vector::Zero(detector.leverage.cols());
  if (detector.leverage.rows() > 0) spread = detector.leverage.colwise().hypotNorm();
  if (problem.structure.offset) {
    Vector origin = -detector.centre;
    origin.tail(1).setOnes();
    spread.tail(1).setConstant(detector.leverage.lazyProduct(origin).norm());
  }
  for (const Redundancy& redundant : problem.setting.form.redundant) spread[redundant.column] = NAN;
  Matrix errors = detector.noise.lazyProduct(spread.transpose());

  const Vector worst = autocorrelation(sample, kLags).cwiseAbs().rowwise().maxCoeff();
  const Index kept = count(sample.kept);
  const double pairs = static_cast<double>(kept) * ratio(kept, sample.steps.size());
  const double white = std::max(0.25, 4 / std::sqrt(pairs));
  Notice notice{"coloured-residuals", ""};
  for (Index state = 0; state < worst.size(); ++state) {
    if (worst[state] <= white) continue;
    errors.row(state).setConstant(NAN);
    notice.columns.push_back(problem.dataset.states[state]);
  }
  if (!notice.columns.empty()) {
    notice.message = fmt::format(
        "The residuals of {} are far from white (autocorrelation up to {:.2f}), so their standard "
        "errors are withheld; more lags may predict better.",
        listed(notice.columns), worst.maxCoeff());
    notices.push_back(std::move(notice));
  }
  return errors;
}

}  // namespace robsid::robust
