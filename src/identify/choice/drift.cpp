#include "identify/choice/drift.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "identify/choice/contender.hpp"
#include "identify/subspace/modal_run.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::ModalForm;
using subspace::Records;

/// The states of the sections whose poles are all within `rate` of 1.
std::vector<Index> lasting_states(const std::vector<subspace::Section>& sections, double rate) {
  std::vector<Index> states;
  for (Index at = 0; const subspace::Section& section : sections) {
    const bool lasts = std::abs(section.alpha) < static_cast<double>(section.size) * rate &&
                       std::abs(section.beta) < rate * rate;
    for (Index own = 0; own < section.size && lasts; ++own) states.push_back(at + own);
    at += section.size;
  }
  return states;
}

/// Normal equations in which the inputs' drive of `states` cannot move.
subspace::Lineariser holding_drive(const Records& records, const std::vector<Index>& states) {
  return [&](const ModalForm& form, const subspace::Noise& noise, subspace::Free free) {
    subspace::Linearised around = linearise(form, records, noise, free);
    Matrix& hessian = around.equations.hessian;
    for (Index channel = form.wiring.first_input(); channel < form.G.cols(); ++channel) {
      for (const Index state : states) {
        const Index at = subspace::place_of_drive(form, state, channel);
        hessian.row(at).setZero();
        hessian.col(at).setZero();
        hessian(at, at) = 1;
        around.equations.gradient[at] = 0;
      }
    }
    return around;
  };
}

}  // namespace

ModalForm with_undriven_drift(const ModalForm& form, const Records& records) {
  const Index longest = std::ranges::max(records.runs, {}, &Range::size).size();
  const double rate = tuning::kDriftDecay / static_cast<double>(longest);
  const auto split = subspace::split_into_sections(form.transition(), form.C, rate);
  if (!split) return form;
  const std::vector<Index> lasting = lasting_states(split->sections, rate);
  if (lasting.empty() || std::ssize(lasting) == form.order()) return form;

  const Index inputs = records.inputs.rows();
  ModalForm cut{form.wiring, split->sections, eliminate(split->basis, form.G),
                times(form.C, split->basis), form.H};
  cut.G(lasting, Eigen::seqN(form.wiring.first_input(), inputs)).setZero();
  const subspace::Lineariser held = holding_drive(records, lasting);
  const subspace::Noise even = subspace::Noise::gaussian(Vector::Ones(records.outputs.rows()));
  cut = refine({std::move(cut), even}, held, {.free = subspace::Free::kLinear, .most_passes = 1})
            .form;

  // The poles stay for the test, or another would slow down to take the drift's place.
  const Matrix errors = residuals(form, records);
  const Vector before = subspace::error_variance(errors, records.seen, records.floor);
  const Vector after =
      subspace::error_variance(residuals(cut, records), records.seen, records.floor);
  const double added =
      records.seen.rowwise().sum().dot(Vector(after.cwiseQuotient(before).array().log()));
  const double price = tuning::kDriftPrice * subspace::overdispersion(errors, records.seen) *
                       static_cast<double>(inputs * std::ssize(lasting));
  if (!(added < price)) return form;
  return refine({std::move(cut), {after, records.floor, tuning::kFreedom}}, held,
                {.radius = stable_radius(records),
                 .most_passes = tuning::kRefiningPasses,
                 .tolerance = tuning::kSettledLoss})
      .form;
}

}  // namespace robsid::choice
