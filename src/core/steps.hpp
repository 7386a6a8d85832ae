#pragma once

#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// A value that a step uses: a column of the signals, `back` rows before the row where it ends.
struct Tap {
  Index column = 0;
  Index back = 0;
};

/// How many values of each input a step uses.
inline Index taps_per_input(const Structure& structure) {
  return structure.input_lags + (structure.direct ? 1 : 0);
}

/// The taps of the columns of [A B D], in their order.
std::vector<Tap> regressor_taps(const Structure& structure, Index states, Index inputs);

/// How many rows before its last a step reaches back.
Index history(const Structure& structure);

/// As slice(), with no more than steps need: the readings, their names, the runs and the gaps.
Dataset slice_readings(const Dataset& dataset, Range rows);

/// The rows at which a step could end if no value were missing.
std::vector<Range> unbroken_rows(const Dataset& dataset, Index history);

/// The steps that cross no missing value, gap in time or seam between runs.
struct UsableSteps {
  std::vector<Range> rows;  ///< Stretches of rows at which they end, ascending.
  Index count = 0;
  Index missing = 0;  ///< How many more there would be without missing values.
};

UsableSteps usable_steps(const Dataset& dataset, const Structure& structure);
/// Those of them that end `within` these rows.
UsableSteps usable_steps(const Dataset& dataset, const Structure& structure, Range within);

/// Throws InputError unless `dataset` has the columns of `model`, in its order, and its sample
/// time.
void require_matching(const Model& model, const Dataset& dataset);

/// [A B D offset] with a column per regressor, so without what is not fitted.
Matrix coefficients(const Model& model);

/// The model of `dataset` whose coefficients() are `coef`.
Model make_model(const Dataset& dataset, const Structure& structure, const Matrix& coef);

/// The reverse of coefficients(), for a model that has its structure and its names.
void set_coefficients(Model& model, const Matrix& coef);

}  // namespace robsid
