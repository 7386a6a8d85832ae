#pragma once

#include <vector>

#include "robsid/types.hpp"

namespace robsid::subspace {

/// Stretches of a log in memory, centred and scaled, with a row per signal and no missing value.
struct Records {
  Matrix outputs;  ///< Where a cell is not seen, it holds a guess.
  Matrix seen;     ///< 1 for the cells of `outputs` that count, and else 0.
  Matrix inputs;
  Vector floor;             ///< Per output, the variance that its sensor's steps and rounding add.
  std::vector<Range> runs;  ///< Each starts from a state of its own.

  [[nodiscard]] Index rows() const { return outputs.cols(); }

  /// Copies an input at `rows` of `run`, as it was `delay` rows before. Before the run it is taken
  /// to have had its first value.
  void copy_input(Index input, Index delay, Range run, Range rows, double* line) const;
  /// The same rows, with each run cut off after this share of it.
  [[nodiscard]] Records heads(double share) const;
};

}  // namespace robsid::subspace
