#include "identify/track/row_buffer.hpp"

#include <algorithm>
#include <cmath>

namespace robsid {

bool RowBuffer::follows_gap(Index number) const {
  return std::ranges::binary_search(gaps_, number);
}

void RowBuffer::append(std::span<const double> row) {
  for (const double value : row) values_.push_back(std::isfinite(value) ? value : NAN);
}

void RowBuffer::mark_gap() {
  if (!follows_gap(rows().end)) gaps_.push_back(rows().end);
}

void RowBuffer::drop_before(Index number) {
  values_.erase(values_.begin(), values_.begin() + (number - first_) * columns_);
  std::erase_if(gaps_, [&](Index gap) { return gap < number; });
  first_ = number;
}

MatrixView RowBuffer::view(Range rows) const {
  return {values_.data() + (rows.begin - first_) * columns_, rows.size(), columns_, columns_, 1};
}

Dataset RowBuffer::dataset(Range rows, const Model& layout) const {
  MatrixView states = view(rows);
  MatrixView inputs = states;
  states.cols = std::ssize(layout.states);
  inputs.cols -= states.cols;
  inputs.data += states.cols;
  Dataset dataset = make_dataset(states, inputs,
                                 {.states = layout.states, .inputs = layout.inputs, .threads = 1});
  dataset.time.clock = layout.clock;
  for (const Index gap : gaps_) {
    if (gap > rows.begin && gap < rows.end) dataset.time.gaps.push_back(gap - rows.begin);
  }
  return dataset;
}

}  // namespace robsid
