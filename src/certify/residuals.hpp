#pragma once

#include "certify/tall.hpp"

namespace robsid {

/// y - z coef', as computed.
struct Residuals {
  Tall values;
  /// Bounds the rounding error of each value. It is twice what that takes, to leave as much for
  /// the rounding in the log itself.
  Tall error;

  /// Whether their squares can be formed. Nothing may be concluded otherwise.
  [[nodiscard]] bool in_range() const { return error.maxCoeff() < 1e130; }
  /// Each step's largest residual, in multiples of what rounding does to that step or a large one.
  [[nodiscard]] Vector misfit() const;
  [[nodiscard]] Residuals at(std::span<const Index> steps) const {
    return {rows_of(values, steps), rows_of(error, steps)};
  }
  [[nodiscard]] Residuals channel(Index state) const {
    return {values.col(state), error.col(state)};
  }
};

/// A step with no more misfit than this, about 1e-9 of its values, is fitted exactly.
inline constexpr double kExactMisfit = 1e5;

Residuals residuals_of(const Tall& z, const Tall& y, const Matrix& coef, Context& context);

}  // namespace robsid
