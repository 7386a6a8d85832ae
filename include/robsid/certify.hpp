#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "robsid/evidence.hpp"
#include "robsid/fit.hpp"
#include "robsid/null_space.hpp"
#include "robsid/types.hpp"

namespace robsid {

struct CertifyOptions {
  /// With `noise_bound`, the assumption behind the radius: at most this many steps exceed it.
  std::optional<Index> max_attacks{};
  /// Bounds the disturbance of a clean step: one number for its Euclidean norm, or one per state
  /// for its entries. 0 allows for the rounding of doubles only.
  std::vector<double> noise_bound{};
  /// The rows at which an attacked step may end, one entry per row of the log. It asks for the null
  /// space property of these steps. A fit's own flags cannot vouch for this assumption.
  std::optional<Mask> attacked{};
  BoundOptions bounds{};
};

struct Claim {
  Verdict verdict = Verdict::kUndecided;
  std::string sentence{};  ///< The claim in plain words, with its estimator and its assumptions.
};

/// That the model is the only minimiser of a convex loss. It says nothing of the true system.
struct MinimiserClaim {
  Claim claim{};
  Loss loss = Loss::kSumOfNorms;
  KktConstant kkt{};
};

/// That without noise, problem (1) survives attacks at any so many steps of this record.
struct SurvivalClaim {
  Claim claim{};
  Survival survival{};
  Index inexact_steps = 0;  ///< The steps that the best model found does not fit exactly.
};

/// That the true system is near the model, whichever method fitted it.
struct RadiusClaim {
  Claim claim{};
  Index max_attacks = 0;
  std::vector<double> noise_bound{};
  double radius = kUnbounded;  ///< Bounds |[A B offset] - truth|_F.
  Matrix lower{};              ///< With `upper`, holds each entry of the true [A B offset], which
  Matrix upper{};              ///< has the columns of regressor_names().
  RadiusEvidence evidence{};
};

/// That problem (1) survives any attack at the given steps.
struct NullSpaceClaim {
  Claim claim{};
  std::vector<Index> attacked{};  ///< Counted among the usable steps.
  NullSpaceConstant constant{};
  PaperBounds lemmas{};
  NoiseErrorBound error{};  ///< For the minimisers of problem (1), given a noise bound.
};

struct Certificate {
  Model model{};
  Method method = Method::kSumOfNorms;
  Index steps = 0;
  std::vector<std::string>
      assumptions{};  ///< What every claim about the true system takes as given.
  MinimiserClaim minimiser{};
  SurvivalClaim survival{};
  std::optional<RadiusClaim> radius{};         ///< Given `max_attacks` and `noise_bound`.
  std::optional<NullSpaceClaim> null_space{};  ///< Given `attacked`.
  Dataset dataset{};                           ///< The log that it speaks of.
};

/// Proves what can be proved about a fit. Costs O(T p^4), or O(T p^2) with cheaper bounds, and
/// memory for a few copies of the regressors. Throws InputError if an option is out of range, or
/// past kMaxCertifiedValues or kMaxCertifiedRegressors.
Certificate certify(const Fit& fit, const CertifyOptions& options = {});

/// The claims as text for people.
std::string to_text(const Certificate& certificate);
/// The claims as one JSON object, in which null stands for no bound.
std::string to_json(const Certificate& certificate);
/// Writes that object with the regression and the evidence added, for checking without robsid.
void save_evidence(const Certificate& certificate, const std::filesystem::path& path);

}  // namespace robsid
