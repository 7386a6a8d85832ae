#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>
#include <vector>

#include "robsid/evidence.hpp"
#include "robsid/regress.hpp"
#include "robsid/types.hpp"

// Bounds on a plain regression with regressors z, T by p. S is the set of attacked rows and C the
// rest. Every bound is verified with a margin for rounding, and is infinite if the rows that it
// rests on fail a rank test. Every function throws InputError if the sizes disagree or a value is
// not finite. docs/theory.md relates them to the paper.

namespace robsid {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

enum class Verdict : std::uint8_t {
  kCertified,      ///< Proved, under the stated assumptions.
  kRefuted,        ///< The opposite is proved.
  kUndecided,      ///< Neither could be proved.
  kNotApplicable,  ///< The data visibly break an assumption.
};

/// "certified", "refuted", "undecided" or "not applicable".
std::string_view to_string(Verdict verdict);

struct BoundOptions {
  /// Scales the work that may be spent, about a second at 1. Past it, a cheaper bound is used.
  double effort = 1;
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

struct NullSpaceConstant {
  double lower = 0;
  double upper = kUnbounded;
  Vector witness{};  ///< An h with |z_S h|_1 / |z_C h|_1 at least `lower`.
  /// On whether c < 1. Refuted means that some attack at these steps would defeat problem (1), not
  /// that the attack in the data did.
  Verdict verdict = Verdict::kUndecided;
  /// What `upper` is: "exact", "gamma", "moment" or "lewis"; "none" if the rank test fails.
  std::string_view bound = "none";
  std::variant<std::monostate, GammaEvidence, LewisEvidence> evidence{};
};

/// Brackets the null space constant c: the largest |z_S h|_1 / |z_C h|_1 over all h. With c < 1,
/// problem (1) recovers a noiseless system whatever the attacks at those steps are (Theorem 1).
/// Costs O(s T p^2) for s attacked steps, or O(T p^4) on long logs.
NullSpaceConstant null_space_constant(MatrixView z, const Mask& attacked,
                                      const BoundOptions& options = {});

/// The paper's upper bounds on c; infinite where a lemma says nothing.
struct PaperBounds {
  double lemma1 = kUnbounded;        ///< After whitening by the clean rows.
  double lemma2 = kUnbounded;        ///< For these steps only.
  double lemma3 = kUnbounded;        ///< As printed, where (s - 1) xi_1 < 1.
  double lemma3_sharp = kUnbounded;  ///< Its proof, with each step's own amplitude.
  Index remark2 = 0;                 ///< The largest s with xi_1 < 1 / (2 s - 1).
  bool exact = false;  ///< Otherwise cheaper, larger amplitudes stand in for some linear programs.
};

PaperBounds paper_bounds(MatrixView z, const Mask& attacked, const BoundOptions& options = {});

struct Amplitude {
  double lower = 0;
  double upper = kUnbounded;
  bool exact = false;  ///< The bounds met to 1e-6, and both are now the upper one.
};

/// The s-self-decomposable amplitude of Definition 2. Subsets are tried in the order of a bound on
/// their amplitude until none can exceed the largest found, or the effort is spent.
Amplitude self_decomposable_amplitude(MatrixView z, Index s, const BoundOptions& options = {});

struct Survival {
  Index attacks = 0;  ///< c < 1 for every set of this many rows.
  /// The test that proves it: "shares" or "moment"; "none" if the rank test fails.
  std::string_view bound = "none";
  SurvivalEvidence evidence{};
};

/// The largest k that can be proved survivable, for attacks of any size at any k of these steps.
/// It speaks of the recorded z: another attack would have changed z. Costs O(T p^4).
Survival survivable_attacks(MatrixView z, const BoundOptions& options = {});

/// Bounds on |coef - truth|_F; infinite unless c < 1.
struct NoiseErrorBound {
  double theorem2 = kUnbounded;
  double sharper = kUnbounded;
};

/// Theorem 2, where the norms of the clean steps' disturbances add up to at most `noise_sum`, for
/// coefficients whose loss is within `gap` of the minimum of problem (1). `constant` is an upper
/// bound on c.
NoiseErrorBound noise_error_bound(MatrixView z, const Mask& attacked, double constant,
                                  double noise_sum, double gap = 0);

struct KktConstant {
  double upper = kUnbounded;     ///< Below 1, the loss rises in every direction from `coef`.
  double distance = kUnbounded;  ///< Every minimiser lies this near to `coef`, in Frobenius norm.
  std::vector<KktEvidence> evidence{};  ///< One, or for the l1 loss one per state.
};

/// Bounds the KKT constant of `coef` (n by p) for the loss of y - z coef'. It can prove that `coef`
/// is the minimiser; it never proves that `coef` is the true system. It needs at least p steps
/// that `coef` fits exactly.
KktConstant kkt_constant(MatrixView z, MatrixView y, const Matrix& coef,
                         Loss loss = Loss::kSumOfNorms, const BoundOptions& options = {});

}  // namespace robsid
