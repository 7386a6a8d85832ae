#pragma once

#include <optional>
#include <vector>

#include "core/linalg.hpp"
#include "kernels/step_table.hpp"

namespace robsid {

/// map * r = values at each of `steps`. The rows of `map` are orthonormal.
struct Equality {
  std::vector<Index> steps;
  Matrix map;
  Vector values;
};

/// Takes equalities on the residuals out of a regression by confining its coefficients. However
/// many steps an equality has, a QR factorisation leaves one equation per regressor of them.
class Elimination {
 public:
  /// The orthonormal rows of `freedom`, if any, span the changes of the flattened coefficients that
  /// are allowed so far. Pivots below `negligible` are rounding error. The table must outlive this.
  Elimination(const StepTable& table, std::vector<Equality> equalities,
              const std::optional<Matrix>& freedom, double negligible);

  /// What remains of the freedom.
  [[nodiscard]] const std::optional<Matrix>& freedom() const { return freedom_; }
  /// The allowed coefficients nearest to `coef` among those that meet the equalities best.
  [[nodiscard]] Matrix settle(Matrix coef) const;

  struct Misfit {
    Matrix by_step;  ///< The sum of map' (map r - values), T by n.
    double squares = 0;
    double largest = 0;
  };
  [[nodiscard]] Misfit misfit(const Matrix& coef) const;

  /// Adds the equalities' multipliers to a T by n `dual`, so that its sum of g z' vanishes along
  /// the changes that they have taken away.
  void balance(Matrix& dual) const;

 private:
  struct Group : Equality {
    Matrix z;
    Matrix y;
    PivotedQr qr;  // of z
    Index first_equation = 0;

    [[nodiscard]] Matrix excess(const Matrix& coef) const;
  };

  const StepTable& table_;
  std::vector<Group> groups_;
  std::optional<Matrix> freedom_;
  Matrix solver_;  // takes the equations' right sides to a change of the flattened coefficients
};

}  // namespace robsid
