#pragma once

#include <optional>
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
  std::optional<double> failure_rate{};  ///< In the whole log, where the set is one segment of it.

  [[nodiscard]] bool fails(Index step) const { return distance[step] > cut; }
};

/// Fills in the arrays of a trial in one pass. Returns a histogram of the distances past the limit.
Totals measure(const StepSet& steps, Trial& trial);

struct Cut {
  double distance = 0;
  Index failures = 0;  ///< Among the steps that are not withheld.
};
Cut place_cut(const Totals& histogram, double limit);

/// Measures a trial and places its cut.
Trial judge(const StepSet& steps, Law law, Marks kept);

/// Learns from the `kept` steps, starting at `coef`, and judges all.
Trial try_steps(const StepSet& steps, Marks kept, const Matrix& coef);

}  // namespace robsid::robust
