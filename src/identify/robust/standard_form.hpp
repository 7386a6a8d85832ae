#pragma once

#include <vector>

#include "core/steps.hpp"
#include "identify/robust/column_survey.hpp"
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
StandardForm standard_form(const Structure& structure, const std::vector<ColumnSurvey>& columns,
                           const Source& source, std::span<const Range> sample, Context& context);

/// The coefficients on q of a model whose coefficients() are `coef`.
Matrix to_standard(const StandardForm& form, const Matrix& coef, bool has_intercept);

struct Location {
  double centre = 0;
  double spread = 0;  ///< 0 if all values are at the centre.
};

/// The median of finite `values`, or 0 unless `centred`, and their median distance from it.
Location locate(std::vector<double> values, bool centred);

}  // namespace robsid::robust
