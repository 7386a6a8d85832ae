#include "identify/choice/criterion.hpp"

#include <algorithm>
#include <cmath>

#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {

Criterion::Criterion(const subspace::Records& records, bool free_run)
    : records_(records),
      heads_(records.heads(1 - tuning::kHeldOutShare)),
      held_out_(records.seen - heads_.seen),
      free_run_(free_run),
      cells_(std::max(records.seen.sum(), 1.0)) {
  const Vector means = records_.outputs.cwiseProduct(records_.seen)
                           .rowwise()
                           .sum()
                           .cwiseQuotient(records_.seen.rowwise().sum().cwiseMax(1));
  spread_ =
      subspace::error_variance(records_.outputs.colwise() - means, records_.seen, records_.floor);
}

bool Criterion::affords(Index parameters, Index order) const {
  const Index unknowns = parameters + order * std::ssize(records_.runs);
  return tuning::kReadingsPerParameter * static_cast<double>(unknowns) <= cells_;
}

Score Criterion::score(Structure structure, Index parameters, const Matrix& errors,
                       const Matrix& errors_of_heads) const {
  return {std::move(structure), parameters,
          subspace::error_variance(errors, records_.seen, records_.floor),
          subspace::error_variance(errors_of_heads, held_out_, records_.floor),
          subspace::overdispersion(errors, records_.seen)};
}

double Criterion::value(const Score& score, double overdispersion) const {
  const double error = (score.fitted.array().log() + score.held_out.array().log()).mean() / 2;
  return error + charge(score, overdispersion);
}

double Criterion::charge(const Score& score, double overdispersion) const {
  const double noise = std::exp(score.fitted.array().log().mean());
  const double unsure =
      overdispersion * score.uncertainty * noise / (noise + tuning::kHarmlessDoubt);
  const double doubt = price(tuning::kInstabilityPrice, overdispersion) +
                       (free_run_ ? tuning::kRunawayMargin : tuning::kInstabilityMargin);
  // A controller that acts on rounded readings makes their errors repeat, and so pass for dynamics.
  const double rounding =
      free_run_ ? 0 : tuning::kRoundingPrice * records_.floor.cwiseQuotient(score.fitted).mean();
  const Index outputs = score.fitted.size();
  const Index states =
      score.structure.order > 0 ? score.structure.order : outputs * score.structure.lags;
  return price(score.parameters, overdispersion) + unsure / (1 + unsure) +
         rounding * static_cast<double>(states) / static_cast<double>(outputs) +
         (score.unstable ? doubt : 0);
}

double Criterion::price(Index parameters, double overdispersion) const {
  return static_cast<double>(parameters) * (tuning::kParameterPrice + overdispersion) / cells_;
}

double Criterion::log_variance(const Matrix& errors) const {
  return subspace::error_variance(errors, records_.seen, records_.floor).array().log().mean();
}

bool Criterion::runs_well(double log_variance) const {
  return log_variance < log_spread() + std::log(tuning::kGoodFreeRun);
}

Vector Criterion::held_out_fit(const Score& score) const {
  return 100 * (1 - (score.held_out - records_.floor).cwiseQuotient(spread_).array().sqrt());
}

}  // namespace robsid::choice
