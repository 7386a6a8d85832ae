#include "robsid/certify.hpp"

#include <algorithm>
#include <cmath>

#include "certify/null_space.hpp"
#include "certify/radius.hpp"
#include "certify/sentences.hpp"
#include "certify/step_rows.hpp"
#include "core/steps.hpp"
#include "core/valid_model.hpp"

namespace robsid {
namespace {

void require_certify_options(const Fit& fit, const CertifyOptions& options) {
  const Index bounds = std::ssize(options.noise_bound);
  require(options.max_attacks.value_or(0) >= 0, "max_attacks is {}, but must not be negative",
          options.max_attacks.value_or(0));
  require(!options.max_attacks || bounds > 0,
          "max_attacks needs a noise_bound too; it is 0 for a log without noise");
  require(bounds == 0 || options.max_attacks || options.attacked,
          "noise_bound needs max_attacks too: the most steps that may exceed it");
  require(bounds <= 1 || bounds == fit.model.A.rows(),
          "noise_bound has {} numbers, but must have one, or one for each of the {} states", bounds,
          fit.model.A.rows());
  for (const double bound : options.noise_bound) {
    require(bound >= 0 && std::isfinite(bound),
            "noise_bound is {}, but must be finite and not negative", bound);
  }
  if (!options.attacked) return;
  require(fit.model.clock.every == 1,
          "attacked cannot go with every, which merges several rows into one step");
  require(options.attacked->size() == fit.dataset.signals.rows(),
          "attacked has {} entries, but the log has {} rows", options.attacked->size(),
          fit.dataset.signals.rows());
}

AttackBudget attack_budget(const CertifyOptions& options, Index states) {
  const std::vector<double>& bounds = options.noise_bound;
  const Index attacks = options.max_attacks.value_or(0);
  if (bounds.size() <= 1) {
    const double norm = bounds.empty() ? 0 : bounds[0];
    return {attacks, norm, Vector::Constant(states, norm)};
  }
  const Vector entries = Eigen::Map<const Vector>(bounds.data(), states);
  return {attacks, entries.norm() * (1 + rounding(states)), entries};
}

Index count_inexact(const Residuals& residuals) {
  return residuals.values.rows() - (residuals.misfit().array() <= kExactMisfit).count();
}

/// Proves the claims about one fit.
class Prover {
 public:
  Prover(const Fit& fit, const CertifyOptions& options)
      : fit_(fit),
        options_(options),
        job_(options.bounds),
        steps_(step_rows(fit.dataset, fit.model.structure)),
        coef_(coefficients(fit.model)),
        residuals_(residuals_of(steps_.z, steps_.y, coef_, job_.context)),
        inexact_(count_inexact(residuals_)),
        budget_(attack_budget(options, coef_.rows())) {}

  [[nodiscard]] Index steps() const { return steps_.z.rows(); }

  MinimiserClaim minimiser() {
    job_.context.report("testing the minimiser", NAN);
    MinimiserClaim result{.loss = fit_.method == Method::kL1 ? Loss::kL1 : Loss::kSumOfNorms};
    result.kkt = bound_kkt(steps_.z, residuals_, result.loss, job_);
    const bool enough = result.kkt.upper < kUnbounded || steps() - inexact_ >= coef_.cols();
    result.claim = minimiser_words(result, fit_, enough);
    return result;
  }

  SurvivalClaim survival() {
    job_.context.report("counting survivable attacks", NAN);
    SurvivalClaim result{.inexact_steps = inexact_};
    // If the claim's assumption holds, problem (1) shows it, even where this fit does not.
    const bool plain = fit_.method == Method::kSumOfNorms && stated(fit_.constraints).empty();
    if (inexact_ > 0 && !(plain && converged(fit_.status))) {
      const BoundOptions& bounds = options_.bounds;
      const Matrix coef =
          regress(steps_.z, steps_.y, {.threads = bounds.threads, .progress = bounds.progress})
              .coef;
      result.inexact_steps =
          std::min(inexact_, count_inexact(residuals_of(steps_.z, steps_.y, coef, job_.context)));
    }
    const bool noisy = 2 * result.inexact_steps > steps();
    if (!noisy) result.survival = prove_survival(steps_.z, job_);
    result.claim = survival_words(result, fit_, noisy);
    return result;
  }

  RadiusClaim radius() {
    job_.context.report("bounding the error", NAN);
    ErrorBound bound = bound_error(steps_.z, residuals_, budget_, job_);
    if (bound.radius == kUnbounded)
      bound.widths.setConstant(coef_.rows(), coef_.cols(), kUnbounded);
    const Matrix widths = bound.widths + rounding(0) * (bound.widths + coef_.cwiseAbs());
    RadiusClaim result{.max_attacks = budget_.attacks,
                       .noise_bound = options_.noise_bound,
                       .radius = bound.radius,
                       .lower = coef_ - widths,
                       .upper = coef_ + widths,
                       .evidence = std::move(bound.evidence)};
    result.claim = radius_words(result, fit_, bound);
    return result;
  }

  NullSpaceClaim null_space(const Mask& attacked_rows) {
    job_.context.report("bounding the null space constant", NAN);
    const SplitRows split = split_rows(steps_.z, attacked_rows(steps_.rows), job_.context);
    NullSpaceClaim result{.attacked = split.steps,
                          .constant = bracket_constant(split, job_),
                          .lemmas = lemma_bounds(steps_.z, split, job_)};
    const Index clean = split.clean.rows();
    const bool contradicted = split.white.full_rank() &&
                              too_noisy(residuals_.at(other_rows(split.steps, steps())), budget_,
                                        split.white, Vector::Ones(clean), 0, 1, job_.context);
    if (!options_.noise_bound.empty() && !contradicted) {
      result.error = theorem2_bound(steps_.z, split, result.constant.upper,
                                    static_cast<double>(clean) * budget_.norm, 0, job_.context);
    }
    result.claim = null_space_words(result, fit_, options_.noise_bound, contradicted);
    return result;
  }

 private:
  const Fit& fit_;
  const CertifyOptions& options_;
  Job job_;
  StepRows steps_;
  Matrix coef_;
  Residuals residuals_;
  Index inexact_;
  AttackBudget budget_;
};

}  // namespace

Certificate certify(const Fit& fit, const CertifyOptions& options) {
  require_valid(fit.model);
  require_lags_only(fit.model.structure, "a certificate");
  require(fit.model.states == fit.dataset.states && fit.model.inputs == fit.dataset.inputs,
          "the fit's model and its log have different columns");
  require_certify_options(fit, options);
  Prover prover(fit, options);
  Certificate certificate{.model = fit.model,
                          .method = fit.method,
                          .steps = prover.steps(),
                          .assumptions = standing_assumptions(fit),
                          .minimiser = prover.minimiser(),
                          .survival = prover.survival(),
                          .dataset = fit.dataset};
  if (options.max_attacks) certificate.radius = prover.radius();
  if (options.attacked) certificate.null_space = prover.null_space(*options.attacked);
  return certificate;
}

}  // namespace robsid
