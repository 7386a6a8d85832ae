#pragma once

#include <optional>
#include <vector>

#include "core/row_span.hpp"
#include "kernels/step_table.hpp"
#include "solve/problem.hpp"

namespace robsid {

/// A regression in memory, on orthonormal regressors, some of whose original coefficients are
/// known. Each row of its coefficients is then confined to base() plus a subspace. That also covers
/// collinear regressors that the known entries tell apart, as under feedback.
class FreeCoefficients {
 public:
  /// `known` is empty, or n by p with NaN where free. The source must outlive this.
  FreeCoefficients(const Source& source, Matrix known, bool shared_target_scale, Context& context);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const StepTable& table() const { return table_; }
  /// How much the whitening has magnified the regressors' rounding errors.
  [[nodiscard]] double magnification() const { return magnification_; }

  /// The least-squares coefficients among those with the known entries.
  [[nodiscard]] Matrix least_squares(Context& context) const;
  /// Orthonormal rows that span the allowed changes of the flattened coefficients; none if all are.
  [[nodiscard]] std::optional<Matrix> freedom() const;
  /// Allowed coefficients in the source's units, with the known entries exactly as given.
  [[nodiscard]] Matrix original(const Matrix& coef) const;
  /// The regressors whose coefficients are neither known nor determined, in some row.
  [[nodiscard]] std::vector<Redundancy> redundant() const;

 private:
  /// The span of a row's free regressors, and its known entries.
  struct Row : RowSpan {
    Matrix known;  ///< In standard units; zero where free.
  };

  Problem prepare(bool shared_target_scale, Context& context);
  [[nodiscard]] Row confine(Index target) const;

  const Source& source_;
  Matrix known_;
  double magnification_ = 1;
  Problem problem_;
  StepTable table_;
  Matrix loadings_;        // each standard regressor as a combination of the orthonormal ones
  std::vector<Row> rows_;  // none if nothing is known
};

}  // namespace robsid
