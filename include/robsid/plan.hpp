#pragma once

#include <optional>
#include <string>
#include <vector>

#include "robsid/fit.hpp"
#include "robsid/model.hpp"
#include "robsid/simulate.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// The experiment of the paper's Section VII. Inputs and noise are independent and Gaussian, and at
/// steps fixed in advance the attacker adds P x + Q u.
struct GaussianExperiment {
  Matrix feedback{};  ///< [P Q]; empty for zero.
  Matrix start{};     ///< The second moment of a fixed or Gaussian x[0]; empty for zero.
  double noise = 1;
  double input_size = 1;
  Index steps = 200;
  Index attacks = 0;
  double confidence = 0.95;
};

/// Given the past, w'z has at least this chance to reach w' Gamma w, or half of that, in square,
/// where Gamma = diag(noise^2 I, input_size^2 I). Lemma 5 prints 1/12 for the second.
inline constexpr double kSmallBallChance = 0.3173;
inline constexpr double kHalfSmallBallChance = 0.4795;

/// Section VII's bounds, corrected. The optional ones need alpha_max < 1.
struct Theory {
  double alpha_min = 0;      ///< The least singular value of A and A + P.
  double alpha_max = 0;      ///< The largest.
  double beta_max = 0;       ///< The largest of B and B + Q.
  double gramian_min = 0;    ///< Lemma 4: bounds the eigenvalues of E x x' after the last step.
  double gramian_max = 0;    ///< From above.
  double gramian_trace = 0;  ///< Their sum, from above.
  /// Proposition 1: with the confidence, no singular value of the regressors is larger.
  double singular_max = 0;
  /// With the confidence, none of the clean regressors' is smaller. It needs enough clean steps.
  std::optional<double> singular_min{};
  /// With the confidence, so many clean steps after the first give c < 1. Linear in the attacks.
  std::optional<double> clean_steps{};
  /// Theorem 3's own figure, which is quadratic in them and rests on unverified constants.
  std::optional<double> theorem3_clean_steps{};
};

/// Throws InputError if the model has further lags, a delay or an offset, if the sizes disagree, or
/// if a value is out of range.
Theory theory(const Model& model, const GaussianExperiment& experiment);

struct PlanOptions {
  std::vector<Index> steps{};         ///< The log lengths; by default six that suit the model.
  std::vector<double> input_sizes{};  ///< By default 0.1, 1 and 10, if there are inputs.
  /// The attacks, the noise and the first seed. Its steps, input size and progress are not used.
  SimulateOptions simulation{};
  Method method = Method::kSumOfNorms;
  Index trials = 50;
  /// A fit counts as a recovery if |[A B] - truth|_F is at most this share of |truth|_F.
  /// By default 1e-6, or 0.05 with noise.
  std::optional<double> tolerance{};
  double confidence = 0.95;  ///< Of the theory.
  int threads = 0;           ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

struct Plan {
  std::vector<Index> steps{};
  std::vector<double> input_sizes{};
  bool has_inputs = false;  ///< Without them there is one input size, of no effect.
  Matrix recovery_rate{};   ///< A row per log length, a column per input size.
  Matrix median_error{};    ///< Relative, and shaped alike.
  Method method = Method::kSumOfNorms;
  Index trials = 0;
  double tolerance = 0;
  double confidence = 0;
  Index attacks = 0;  ///< In the longest log, of which the theory speaks.
  /// Per input size; empty if the experiment is not that of Section VII.
  std::vector<Theory> theory{};
  std::vector<std::string> unmet{};  ///< The assumptions of the theory that do not hold.
};

/// Finds by simulation how long a log, and how large an input, `model` needs to be recovered.
/// Throws InputError if an option is out of range.
Plan plan(const Model& model, const PlanOptions& options = {});

std::string to_text(const Plan& plan);
std::string to_json(const Plan& plan);

}  // namespace robsid
