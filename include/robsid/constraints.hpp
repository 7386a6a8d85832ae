#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "robsid/errors.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// What is known of the plant and of its disturbances d. An empty member states nothing. Whatever
/// is given per row speaks of the step that ends at that row.
///
/// "sum-of-norms" and "l1" honour all of it, "auto" the known entries and `trusted`, and
/// "least-squares" the known entries. A method refuses what it cannot honour.
struct Constraints {
  Matrix A{};  ///< The known entries, in the model's shape; NaN where free.
  Matrix B{};
  Vector offset{};
  /// Rows known to be healthy, though noisy. They anchor the default fit and are never flagged.
  /// The convex methods hold their |d| within `noise_bound`.
  Mask trusted{};
  /// Bounds |d|: one number, or one per row. 0 makes a step exact, and infinity bounds nothing.
  Vector max_norm{};
  Vector lower{};  ///< Bounds each channel of d: one number, or one per state; may be infinite.
  Vector upper{};
  /// Its columns span the possible attacks, n by k: d lies within `noise_bound` of that span.
  Matrix directions{};
  /// The names of states that attacks can reach. Each adds its own direction to `directions`.
  std::vector<std::string> channels{};
  /// The largest |d| that noise alone causes. With directions it is zero by default.
  std::optional<double> noise_bound{};
  Matrix D{};  ///< As A and B, for a model with a direct term.
};

/// The names of the members that state something.
std::vector<std::string> stated(const Constraints& constraints);

/// The proof that no model satisfies some constraints.
///
/// Whatever the free coefficients are, the sum over rows of <certificate_t, d_t> is the same, and
/// it exceeds by `margin` the most that disturbances within the constraints can give.
struct Infeasibility {
  Matrix certificate{};       ///< Rows by n. The norms of its rows add up to 1.
  double margin = 0;          ///< So every model breaks some step's constraints by at least this.
  std::vector<Index> rows{};  ///< The rows most in conflict, the worst first.
};

/// The log contradicts the constraints. The message names the steps most in conflict.
class InfeasibleError : public InputError {
 public:
  InfeasibleError(const std::string& message, Infeasibility proof)
      : InputError(message), proof_(std::make_shared<const Infeasibility>(std::move(proof))) {}

  [[nodiscard]] const Infeasibility& proof() const { return *proof_; }

 private:
  std::shared_ptr<const Infeasibility> proof_;
};

}  // namespace robsid
