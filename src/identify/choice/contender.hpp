#pragma once

#include <optional>
#include <vector>

#include "identify/choice/criterion.hpp"
#include "identify/subspace/principal_outputs.hpp"
#include "identify/subspace/refine.hpp"
#include "identify/subspace/subspace_start.hpp"

namespace robsid::choice {

/// A state-space model of one order.
struct Contender {
  subspace::Estimate estimate;  ///< As it was refined, on the principal outputs.
  subspace::ModalForm free;     ///< Its free run on those, if that is what the criterion judges.
  subspace::ModalForm judged;   ///< The predictor of all outputs that the criterion saw.
  Score score;

  /// The criterion's value, less the price of its parameters if it was fitted one step ahead. Such
  /// a fit has the least variance, and so is the better of two that run about equally well.
  [[nodiscard]] double merit(const Criterion& criterion, double overdispersion) const {
    const Index spared = estimate.form.wiring.one_step ? score.parameters : 0;
    return criterion.value(score, overdispersion) - criterion.price(spared, overdispersion);
  }
};

/// State-space models that differ in their order alone.
struct Family {
  const Criterion& criterion;
  const subspace::PrincipalOutputs& outputs;
  const subspace::SubspaceStart& start;
  subspace::Wiring wiring;
  std::optional<Index> order;  ///< If it is given.
  bool leads = false;          ///< Otherwise it only adds to another, and is searched less.
  bool moves_delays = false;
  bool may_be_unstable = false;
  bool may_be_stabilised = true;
};

/// A refined predictor, and how much its errors are correlated.
struct Refined {
  subspace::Estimate estimate;
  double overdispersion = 1;
};

/// The predictor with no state, from which the first order grows.
Refined stateless(const Family& family);

/// From the better of the subspace start and `lower` with one more pole. Empty if the records do
/// not show so many states.
std::optional<Refined> fit_order(const Family& family, Index order, const Refined& lower);

/// Scores a predictor and, if its plant is unstable, the nearest stable one.
std::vector<Contender> contenders_from(const Family& family, const Refined& refined);

/// The largest modulus of a pole that counts as stable: these records cannot tell it from 1.
double stable_radius(const subspace::Records& records);

}  // namespace robsid::choice
