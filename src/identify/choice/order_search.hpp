#pragma once

#include <optional>
#include <vector>

#include "core/context.hpp"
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

/// What is the same for all orders.
struct OrderSearch {
  const Criterion& criterion;
  const subspace::PrincipalOutputs& outputs;
  const subspace::SubspaceStart& start;
  subspace::Wiring wiring;
  std::optional<Index> order;  ///< If it is given.
  int patience = 0;            ///< How many orders in a row may fail to be better.
  bool moves_delays = false;
  bool may_be_unstable = false;
  bool may_be_stabilised = true;
};

/// Refines and scores rising orders, until they stop getting better.
std::vector<Contender> search_orders(const OrderSearch& search, Context& context);

/// The largest modulus of a pole that counts as stable: these records cannot tell it from 1.
double stable_radius(const subspace::Records& records);

Structure structure_of(const subspace::ModalForm& form);

}  // namespace robsid::choice
