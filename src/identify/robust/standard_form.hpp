#pragma once

#include <vector>

#include "core/steps.hpp"
#include "identify/robust/survey.hpp"
#include "kernels/source.hpp"
#include "robsid/regress.hpp"

namespace robsid::robust {

/// Coordinates in which no column's unit or zero point shows. Each column is centred and scaled by
/// medians, and the regressors z then become q = basis z, of unit variance and uncorrelated.
struct StandardForm {
  Frame frame;
  Matrix unbasis{};  ///< z = unbasis q, for the redundant regressors too.
  std::vector<Redundancy> redundant{};
};

/// Wild readings do not sway it. It looks at the `sample` steps, and takes a pass over all steps
/// only if a regressor seems redundant there.
StandardForm standard_form(const Dataset& dataset, const Structure& structure,
                           const std::vector<ColumnSurvey>& columns, const Source& source,
                           std::span<const Range> sample, Context& context);

/// The coefficients on q of a model whose coefficients() are `coef`.
Matrix to_standard(const StandardForm& form, const Matrix& coef, bool has_intercept);

/// The dataset itself, unless it has readings so vast that their squares would overflow. Those
/// are brought down to a size that is still far beyond any healthy reading.
Dataset without_overflow(const Dataset& dataset, int threads);

}  // namespace robsid::robust
