#pragma once

#include <vector>

#include "identify/robust/standard_form.hpp"

namespace robsid::robust {

/// Coefficients that are given, and the directions in which least squares may still move.
class KnownEntries {
 public:
  /// Nothing is known.
  KnownEntries() = default;
  /// `coef` is [A B D offset] as from coefficients(), NaN where it is free.
  KnownEntries(Matrix coef, const StandardForm& form, bool has_intercept);

  [[nodiscard]] bool any() const { return coef_.size() > 0; }
  [[nodiscard]] bool all() const { return any() && groups_.empty(); }

  /// Standard coefficients that have the known entries.
  [[nodiscard]] Matrix start(const Shape& shape) const;
  /// The least-squares change of standard coefficients that keeps the known entries, from the sums
  /// of q q' and of r q'.
  [[nodiscard]] Matrix change(const Matrix& gram, const Matrix& cross) const;
  /// [A B D offset] for standard coefficients that came from start() and change().
  [[nodiscard]] Matrix complete(const Matrix& standard) const;

 private:
  /// The states whose rows have the same free entries.
  struct Group {
    std::vector<Index> states;
    Matrix directions;  ///< Orthonormal rows that span the free changes of standard coefficients.
    Matrix entries;     ///< The change of [A B D offset] along each, per unit of a standard state.
  };

  Matrix coef_;  // with zeros where it is free
  Matrix start_;
  Vector state_scale_;
  std::vector<Group> groups_;
};

}  // namespace robsid::robust
