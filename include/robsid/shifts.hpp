#pragma once

#include <string>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// A stretch of one run in which a state stays at another level.
struct Shift {
  Index start = 0;        ///< The first row, roughly.
  Index end = 0;          ///< The last row, roughly.
  std::string channel{};  ///< The state.
  double usual = 0;       ///< Its mean over the rest of the run.
  double level = 0;       ///< Its mean over the stretch.
  bool returns = false;   ///< Whether the stretch ends before the run does.
  double strength = 0;    ///< The change in units of its standard error.
};

/// The lasting changes of level that neither a state's own wandering nor the model's response to
/// the inputs explains: at most one per state and run, the strongest first. A model learns such a
/// change as a slow mode, so no single step need be flagged. It reads a bounded number of rows per
/// run, and runs the model through the log only where inputs might explain what it found.
/// Throws InputError if the log's columns or sample time are not the model's.
std::vector<Shift> shifts(const Model& model, const Dataset& dataset, int threads = 0);

}  // namespace robsid
