#pragma once

#include <deque>

#include "robsid/types.hpp"

namespace robsid {

/// Anderson acceleration of the iteration coef += pull * preconditioner. It mixes the last few
/// steps so that the mixed pull is least in the preconditioner's norm.
class Anderson {
 public:
  /// Applies to the remembered steps too.
  void set_preconditioner(Matrix inverse_curvature);
  [[nodiscard]] const Matrix& preconditioner() const { return preconditioner_; }

  /// Remembers the point and returns the next one.
  Matrix advance(const Matrix& coef, const Matrix& pull);
  /// The step that the last point would have taken without mixing.
  [[nodiscard]] const Matrix& plain_step() const { return history_.back().step; }
  [[nodiscard]] bool mixes() const { return history_.size() > 1; }
  void forget() { history_.clear(); }

 private:
  struct Entry {
    Matrix coef;
    Matrix pull;
    Matrix step;
  };

  void record_products(Index entry);

  Matrix preconditioner_;
  std::deque<Entry> history_;
  Matrix products_;  // <pull i, step j>, the lower triangle
};

}  // namespace robsid
