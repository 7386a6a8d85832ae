#pragma once

#include <vector>

#include "identify/subspace/modal_form.hpp"
#include "identify/subspace/records.hpp"
#include "kernels/panel.hpp"

namespace robsid::subspace {

/// Runs a predictor through records, a block of rows at a time.
class ModalRun {
 public:
  /// `form` and `records` must outlive it. It writes the states and then the channels to `lines`,
  /// a panel.
  ModalRun(const ModalForm& form, const Records& records, double* lines);

  void start(Index run);
  /// Takes the next block of that run. Only its last may be short.
  void advance(Range rows);

  [[nodiscard]] const double* channel(Index index) const { return channels_ + index * kBlock; }
  [[nodiscard]] const double* state(Index index) const { return states_ + index * kBlock; }
  /// Panels of a line per output. Past the block's last row, nothing is seen.
  [[nodiscard]] double* residuals() { return residuals_.data(); }
  [[nodiscard]] double* seen() { return seen_.data(); }

  /// A filter with the poles of `section`, at rest, with no input, that writes from `out` on.
  [[nodiscard]] SectionFilter filter(const Section& section, double* out);

 private:
  const ModalForm& form_;
  const Records& records_;
  double* states_;
  double* channels_;
  Range run_;
  Panel drive_;
  Panel residuals_;
  Panel seen_;
  Panel spare_{2};  // zeros, and a line for what nobody reads
  std::vector<SectionFilter> filters_;
};

/// Calls visit(rows) for the blocks of a run.
void for_each_block(Range run, const auto& visit) {
  for (Index first = run.begin; first < run.end; first += kBlock) {
    visit(Range{first, std::min(first + kBlock, run.end)});
  }
}

/// The outputs less their predictions, at every cell.
Matrix residuals(const ModalForm& form, const Records& records);
/// A row for each of the predictor's states, and then for each of its channels.
Matrix states_and_channels(const ModalForm& form, const Records& records);

}  // namespace robsid::subspace
