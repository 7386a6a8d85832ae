#pragma once

#include <functional>
#include <optional>

#include "identify/subspace/linearise.hpp"

namespace robsid::subspace {

/// A predictor with the noise that it leaves.
struct Estimate {
  ModalForm form;
  Noise noise;
  double loss = 0;       ///< -2 log likelihood, but for a constant per cell.
  bool settled = false;  ///< Whether its refinement ended before it ran out of passes.
};

struct RefineOptions {
  Free free = Free::kAll;
  double radius = 1;      ///< The largest modulus of the predictor's poles.
  int most_passes = 0;    ///< Over the records.
  double tolerance = 0;   ///< It ends once a step promises less than this of the loss.
  double damping = 1e-3;  ///< Of the first step.
};

/// Gives the normal equations around a predictor, from records in memory or from a whole log.
using Lineariser = std::function<Linearised(const ModalForm&, const Noise&, Free)>;

/// `records` must outlive it.
Lineariser lineariser(const Records& records);

/// Levenberg-Marquardt on the poles and C, with the linear parameters and the noise's scale at
/// their best for each (variable projection, Golub and Pereyra 1973).
Estimate refine(Estimate start, const Lineariser& linearise_at, const RefineOptions& options);
Estimate refine(Estimate start, const Records& records, const RefineOptions& options);

/// Poles and output directions with their linear parameters by least squares, as a start. Until
/// then the errors are the outputs themselves, and none is an outlier.
Estimate completed(ModalForm form, const Records& records);

/// `form` with the first states that suit the runs of `records`.
ModalForm with_best_starts(ModalForm form, const Records& records);

/// The plant of any predictor as a free run through `records`.
std::optional<ModalForm> free_running(const ModalForm& form, const Records& records);

/// The one-step predictor nearest to a refined one, by its own Hessian, whose plant has no pole
/// beyond `radius`. Empty if none is found.
std::optional<Estimate> with_stable_plant(Estimate estimate, const Lineariser& linearise_at,
                                          double radius);

}  // namespace robsid::subspace
