#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/step_table.hpp"
#include "solve/interior/cones.hpp"

namespace robsid {

/// Mehrotra's predictor-corrector method on the cones of a regression in memory. It starts
/// anywhere, feasible or not. An iteration costs one Hessian, so time and memory are linear in the
/// steps. The table and the context must outlive it.
class InteriorPoint {
 public:
  struct Measures : ConeMeasures {
    double squares = 0;  ///< Of the residuals.
    Matrix pull{};       ///< The sum of g z', less its part along which `coef` may not move.
  };

  struct Start {
    Matrix coef;
    double typical = 0;  ///< The size of a residual there.
    double level = 0;    ///< The gap per cone at which to join the central path.
  };

  /// The orthonormal rows of `freedom`, if any, span the allowed changes of the flattened `coef`.
  InteriorPoint(const StepTable& table, std::vector<std::unique_ptr<Cones>> cones,
                std::optional<Matrix> freedom, Start start, Context& context);

  [[nodiscard]] const Matrix& coef() const { return coef_; }
  [[nodiscard]] const Measures& measures() const { return measures_; }
  /// Each step's g, summed over the cones from `first_cones` on; T by n.
  [[nodiscard]] Matrix dual(std::size_t first_cones = 0);

  /// One iteration, which aims no lower than a gap of `enough`: beyond that the Hessian would only
  /// lose digits. False if rounding errors leave no direction, or have held it there for long.
  bool advance(double enough);

 private:
  struct Direction {
    Matrix step;
    DirectionMeasures measures;
  };

  ConeBlock cone_block(const Block& block);
  void linearise(const std::function<void(Cones&, const ConeBlock&)>& update);
  Matrix corrected_force(double level);
  Direction follow(const Matrix& factor, const Matrix& force);
  [[nodiscard]] Matrix allowed_part(const Matrix& change) const;

  const StepTable& table_;
  Shape shape_;
  std::vector<std::unique_ptr<Cones>> cones_;
  std::optional<Matrix> freedom_;
  Context& context_;
  Matrix coef_;
  BlockLines residuals_;
  Measures measures_;
  int rounds_at_floor_ = 0;
  Matrix hessian_;
  Matrix predicted_force_;
};

}  // namespace robsid
