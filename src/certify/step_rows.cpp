#include "certify/step_rows.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "robsid/limits.hpp"

namespace robsid {

StepRows step_rows(const Dataset& dataset, const Structure& structure) {
  const Index states = std::ssize(dataset.states);
  const std::vector<Tap> taps = regressor_taps(structure, states, std::ssize(dataset.inputs));
  const Index regressors = std::ssize(taps) + (structure.offset ? 1 : 0);
  const UsableSteps usable = usable_steps(dataset, structure);
  require(usable.count > 0, "the fit has no steps to certify");
  require(regressors <= kMaxCertifiedRegressors,
          "the model has {} regressors, but a certificate takes at most {}", regressors,
          kMaxCertifiedRegressors);
  require(usable.count <= kMaxCertifiedValues / (regressors + states),
          "the log has {} steps, but a certificate of this model takes at most {}", usable.count,
          kMaxCertifiedValues / (regressors + states));

  StepRows steps{new_tall(usable.count, regressors), new_tall(usable.count, states), {}};
  const auto gather = [&](const Tap& tap, double* out) {
    for (const Range& rows : usable.rows) {
      out =
          std::copy_n(&dataset.signals.column(tap.column)[rows.begin - tap.back], rows.size(), out);
    }
  };
  for (Index col = 0; col < std::ssize(taps); ++col) gather(taps[col], &steps.z(0, col));
  for (Index state = 0; state < states; ++state) gather({state, 0}, &steps.y(0, state));
  if (structure.offset) steps.z.rightCols(1).setOnes();
  for (const Range& rows : usable.rows) {
    for (Index row = rows.begin; row < rows.end; ++row) steps.rows.push_back(row);
  }
  return steps;
}

}  // namespace robsid
