#pragma once

#include <vector>

#include "identify/robust/law.hpp"

namespace robsid::robust {

/// Every step of a set, judged by a law that was learned from the `kept` ones.
struct Trial {
  Law law;
  Marks kept;
  /// The squared residual in units of the noise and of the law's own error at that step, both as if
  /// the step had been left out.
  std::vector<float> distance{};
  std::vector<float> size{};      ///< The squared residual in units of the noise alone.
  std::vector<float> leverage{};  ///< As if the step had been left out.
  std::vector<float> echo{};      ///< The size of what the residual adds to the next prediction.
  /// The distance beyond which a step fails. It is near the law's limit or, where the noise has a
  /// heavy tail, at the place where that tail is thinnest.
  double cut = 0;

  [[nodiscard]] bool fails(Index step) const { return distance[step] > cut; }
};

/// One pass.
Trial judge(const StepSet& steps, Law law, Marks kept);

/// Learns from the `kept` steps, starting at `coef`, and judges all.
Trial try_steps(const StepSet& steps, Marks kept, const Matrix& coef);

}  // namespace robsid::robust
