#pragma once

#include <string>
#include <vector>

#include "report/text.hpp"
#include "robsid/fit.hpp"
#include "robsid/state_space.hpp"

namespace robsid {

// A model in words, for the summary, the fleet's table and the page.

/// Such as "2 lags, delay 3 0" or "state space of order 2, direct term".
std::string structure_text(const Structure& structure);

/// The structure of a fit and, if it was chosen, by what.
std::string choice_text(const Fit& fit);

/// path_responses(), or none where they would take far longer than the fit.
std::vector<PathResponse> affordable_responses(const Model& model);

/// A heading, and each path's gain, time constant and dead time. Empty if there are no paths, or
/// more than `most`.
std::vector<TextRow> response_rows(const Model& model, Index most);

/// How the outputs answer the inputs: response_rows(), or only the gains of a wide model.
std::string responses_text(const Model& model);

/// The matrices with their names.
std::string matrices_text(const Model& model);

/// The slowest poles with their time constants.
std::string poles_text(const Model& model);

}  // namespace robsid
