#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// How the residuals r_t of a regression are added up.
enum class Loss : std::uint8_t {
  kSumOfNorms,  ///< The sum of their Euclidean norms.
  kL1,          ///< The sum of their absolute entries.
};

enum class Status : std::uint8_t {
  kOptimal,         ///< The minimum is reached: proven by a duality gap, or in closed form.
  kConverged,       ///< A method with no objective to bound has settled.
  kIterationLimit,  ///< Not a result: the iterations ran out before the gap closed.
  kStalled,         ///< Not a result: rounding errors kept the gap open.
};

/// Whether a status stands for a result.
constexpr bool converged(Status status) {
  return status == Status::kOptimal || status == Status::kConverged;
}

/// "sum-of-norms" or "l1".
std::string_view to_string(Loss loss);
/// "optimal", "converged", "iteration-limit" or "stalled".
std::string_view to_string(Status status);
/// Throws InputError, listing the names, if `name` is none of them.
Loss parse_loss(std::string_view name);

/// When the convex solver stops.
struct Stopping {
  /// The duality gap to prove, as a share of the objective. A gap as small as the rounding error
  /// of the residuals themselves always suffices.
  double tolerance = 1e-8;
  int max_iterations = 500;
};

struct RegressOptions {
  Loss loss = Loss::kSumOfNorms;
  Vector weights{};  ///< One per row, finite and not negative; empty for all ones.
  Stopping stopping{};
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// A regressor that adds nothing to the others. Its coefficients are zero.
struct Redundancy {
  Index column = 0;
  std::vector<Index> combines{};  ///< The regressors that it is a combination of; none if zero.
};

struct Regression {
  Matrix coef{};           ///< n by p.
  double objective = 0;    ///< The loss at `coef`.
  double lower_bound = 0;  ///< No coefficients have a smaller loss.
  Status status = Status::kOptimal;
  int iterations = 0;
  std::vector<Redundancy> redundant{};
  /// Computes the T by n dual point behind `lower_bound`: z' dual = 0, signed as the residuals,
  /// and row t has norm (for l1, entries) at most weights[t]. It holds its own copy of the data.
  std::function<Matrix()> dual{};
};

/// Minimises the sum over t of weights[t] |y_t - coef z_t|, with `z` T by p and `y` T by n.
/// Typically costs ten passes of O(T p (n + p)), and memory linear in T.
/// Throws InputError if the sizes disagree or a value is not finite.
Regression regress(MatrixView z, MatrixView y, const RegressOptions& options = {});

}  // namespace robsid
