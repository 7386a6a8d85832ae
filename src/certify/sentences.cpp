#include "certify/sentences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
#include "core/words.hpp"

namespace robsid {
namespace {

/// Minimisers that are further from the model than this share of its size are other models.
constexpr double kSameModel = 1e-3;

constexpr const char* kCollinear = "constant or collinear regressors, or too nearly so";

std::string rounded_towards(double bound, double side) {
  if (bound == 0 || !std::isfinite(bound)) return fmt::format("{}", bound);
  const int digits = std::abs(bound - 1) < 0.01 ? 8 : 3;
  const double unit = std::pow(10, std::floor(std::log10(bound)) + 1 - digits);
  return fmt::format("{:.{}g}", side * std::ceil(side * bound / unit + 1e-6) * unit, digits);
}

/// Constraints never enter a bound, but a minimiser under false ones need not be the truth.
const char* constraint_words(const Fit& fit) {
  return stated(fit.constraints).empty()
             ? ""
             : ", provided that the true system and disturbances meet the constraints";
}

std::string noise_words(const std::vector<double>& noise_bound) {
  if (std::ranges::all_of(noise_bound, [](double bound) { return bound == 0; })) {
    return "any disturbance";
  }
  if (noise_bound.size() == 1) return fmt::format("a disturbance larger than {}", noise_bound[0]);
  return "a disturbance beyond the channels' noise bounds";
}

}  // namespace

std::string rounded_up(double bound) { return rounded_towards(bound, 1); }
std::string rounded_down(double bound) { return rounded_towards(bound, -1); }

std::vector<std::string> standing_assumptions(const Fit& fit) {
  return {
      fmt::format("The true system is linear and constant, with this model's lags and delays{}.",
                  fit.model.structure.offset ? "" : " and no offset"),
      "A step that uses a false reading counts as attacked."};
}

Claim minimiser_words(const MinimiserClaim& claim, const Fit& fit, bool enough_exact_steps) {
  std::string problem = claim.loss == Loss::kL1 ? "the l1 loss" : "problem (1)";
  if (!stated(fit.constraints).empty()) problem += " without constraints";
  const KktConstant& kkt = claim.kkt;
  if (kkt.distance < kUnbounded &&
      kkt.distance / kSameModel <= std::max(1.0, coefficients(fit.model).hypotNorm())) {
    return {Verdict::kCertified,
            fmt::format(
                "This {} fit is, to within {}, the only minimiser of {} on this log (its KKT "
                "constant is at most {}), which alone does not make it the true system.",
                to_string(fit.method), rounded_up(kkt.distance), problem, rounded_up(kkt.upper))};
  }
  if (!enough_exact_steps) {
    return {Verdict::kNotApplicable,
            fmt::format("The test for the only minimiser of {} needs as many exact steps as "
                        "regressors, and this {} fit has fewer: the log is noisy or rounded, or "
                        "the fit has missed the true system.",
                        problem, to_string(fit.method))};
  }
  std::string reason = fmt::format("the exact steps have {}", kCollinear);
  if (kkt.distance < kUnbounded) {
    reason = fmt::format("every minimiser is only known to lie within {} of it",
                         rounded_up(kkt.distance));
  } else if (kkt.upper < kUnbounded) {
    reason = fmt::format("its KKT constant is only known to be at most {}", rounded_up(kkt.upper));
  }
  return {Verdict::kUndecided,
          fmt::format("This {} fit could not be proved the only minimiser of {}: {}.",
                      to_string(fit.method), problem, reason)};
}

Claim survival_words(const SurvivalClaim& claim, const Fit& fit, bool noisy) {
  const Survival& survival = claim.survival;
  if (noisy) {
    return {
        Verdict::kNotApplicable,
        fmt::format("This claim speaks of problem (1) without noise, but its minimiser misfits at "
                    "least {} of this log, more than half: the log is noisy or rounded, or its "
                    "attacks defeat problem (1), as a few false readings can.",
                    counted(claim.inexact_steps, "step"))};
  }
  if (survival.attacks == 0) {
    return {Verdict::kUndecided,
            fmt::format("Problem (1) could not be proved to survive an attack at any one step: {}.",
                        survival.bound == "none" ? fmt::format("the log has {}", kCollinear)
                                                 : "some steps weigh too much in this record")};
  }
  if (claim.inexact_steps > survival.attacks) {
    return {Verdict::kNotApplicable,
            fmt::format("Without noise, problem (1) survives attacks at any {} of this record, but "
                        "the log shows more: its minimiser misfits at least {}.",
                        counted(survival.attacks, "step"), counted(claim.inexact_steps, "step"))};
  }
  return {Verdict::kCertified,
          fmt::format("If the log has no noise and attacks of any size hit at most {} of this "
                      "record, at any times, the minimiser of problem (1) is the true system{}.",
                      counted(survival.attacks, "step"), constraint_words(fit))};
}

Claim radius_words(const RadiusClaim& claim, const Fit& fit, const ErrorBound& bound) {
  const std::string assumption = fmt::format(
      "at most {} had {}", counted(claim.max_attacks, "step"), noise_words(claim.noise_bound));
  if (bound.contradicted) {
    return {Verdict::kNotApplicable,
            fmt::format("The log contradicts the assumption that {}: no model of this structure "
                        "explains it so.",
                        assumption)};
  }
  if (claim.radius == kUnbounded) {
    const std::string reason = bound.collinear
                                   ? fmt::format("have {}", kCollinear)
                                   : "do not spread widely enough to outweigh so many attacks";
    return {Verdict::kUndecided, fmt::format("No radius around this {} fit could be proved from "
                                             "the assumption that {}: the steps that it fits {}.",
                                             to_string(fit.method), assumption, reason)};
  }
  return {Verdict::kCertified,
          fmt::format("If {}, the true system lies within {} of this {} fit, in the Frobenius norm "
                      "of [A B offset].",
                      assumption, rounded_up(claim.radius), to_string(fit.method))};
}

Claim null_space_words(const NullSpaceClaim& claim, const Fit& fit,
                       const std::vector<double>& noise_bound, bool contradicted) {
  const NullSpaceConstant& constant = claim.constant;
  const std::string subject = fmt::format("The null space constant of the given {}",
                                          counted(std::ssize(claim.attacked), "step"));
  if (constant.verdict == Verdict::kRefuted) {
    return {Verdict::kRefuted,
            fmt::format("{} is at least {}, so some attack there would defeat problem (1), though "
                        "the attack in this log need not have.",
                        subject, rounded_down(constant.lower))};
  }
  if (constant.verdict == Verdict::kUndecided) {
    return {Verdict::kUndecided,
            fmt::format("{} lies between {} and {}, which leaves open whether problem (1) survives "
                        "every attack there.",
                        subject, rounded_down(constant.lower), rounded_up(constant.upper))};
  }
  const std::string fact = fmt::format("{} is at most {}", subject, rounded_up(constant.upper));
  const std::string assumption = fmt::format("no other step had {}", noise_words(noise_bound));
  if (contradicted) {
    return {Verdict::kNotApplicable,
            fmt::format("{}, but the log contradicts the assumption that {}.", fact, assumption)};
  }
  const std::string outcome =
      claim.error.sharper == 0 || noise_bound.empty()
          ? "the minimiser of problem (1) is the true system"
          : fmt::format("every minimiser of problem (1) lies within {} of the true system",
                        rounded_up(claim.error.sharper));
  return {Verdict::kCertified,
          fmt::format("{}, so if {}, which a fit's own flags cannot show, {}{}.", fact, assumption,
                      outcome, constraint_words(fit))};
}

}  // namespace robsid
