#pragma once

#include <optional>
#include <vector>

#include "robsid/types.hpp"

// The feasible points behind the bounds. A search proposes them, and the number that is reported
// comes from checking them against the data alone, so a poor search can only weaken a bound.
// docs/evidence.md gives the formulas. Throughout, z is T by p with a row per step.

namespace robsid {

/// Positive weights on some rows of z, and the multiplier that tightens their fourth moment.
struct MomentEvidence {
  Vector weights{};
  std::optional<double> theta{};  ///< None where the fourth moment would cost too much.
};

/// Shows that c is at most the largest column sum of |gamma| in any case. In case i, row 0 of
/// gamma rebuilds from the clean rows the sum of the `branched` rows, the (j + 1)th of them negated
/// if bit j of i is set; the further rows of gamma rebuild the other attacked rows, in order.
struct GammaEvidence {
  std::vector<Index> branched{};
  std::vector<Matrix> cases{};
};

/// Shows Lewis and moment bounds on c.
struct LewisEvidence {
  MomentEvidence clean{};
  Vector attacked_weights{};
};

/// Row i of `combinations` rebuilds row `steps[i]` of z from all rows, and so bounds its share.
struct SurvivalEvidence {
  MomentEvidence moment{};
  std::vector<Index> steps{};
  Matrix combinations{};
};

/// A subgradient of the loss: a row per step that is fitted exactly, a column per state.
struct KktEvidence {
  std::vector<Index> exact{};
  Matrix multipliers{};
};

/// The steps that bound the error, weighted, and the weights that spread out the other steps'
/// residuals.
struct RadiusEvidence {
  std::vector<Index> kept{};
  MomentEvidence moment{};
  Vector other_weights{};
};

}  // namespace robsid
