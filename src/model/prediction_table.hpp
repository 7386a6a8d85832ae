#pragma once

#include <algorithm>
#include <limits>
#include <memory>

#include "core/buffer.hpp"
#include "robsid/signals.hpp"

namespace robsid {

/// Predicted outputs, a column each, that are NaN until they are written.
class PredictionTable {
 public:
  PredictionTable(Index rows, Index outputs)
      : buffer_(std::make_shared<Buffer>(rows * outputs)), rows_(rows), outputs_(outputs) {
    std::fill_n(buffer_->data(), rows * outputs, std::numeric_limits<double>::quiet_NaN());
  }

  double* column(Index output) { return buffer_->data() + output * rows_; }
  void write(Index row, const Vector& outputs) {
    double* values = buffer_->data() + row;
    for (Index output = 0; output < outputs_; ++output) values[output * rows_] = outputs[output];
  }
  Signals finish(int threads) { return {{buffer_, column(0)}, rows_, outputs_, rows_, threads}; }

 private:
  std::shared_ptr<Buffer> buffer_;
  Index rows_;
  Index outputs_;
};

}  // namespace robsid
