#pragma once

#include "core/buffer.hpp"
#include "kernels/kernels.hpp"
#include "robsid/types.hpp"

namespace robsid {

/// Uninitialised room for `lines` lines of one block.
class Panel {
 public:
  explicit Panel(Index lines) : buffer_(lines * kBlock) {}

  [[nodiscard]] double* data() { return buffer_.data(); }
  [[nodiscard]] double* line(Index index) { return buffer_.data() + index * kBlock; }

 private:
  Buffer buffer_;
};

constexpr Index block_count(Index steps) { return (steps + kBlock - 1) / kBlock; }

/// The width on which the kernels handle a block of `count` steps.
constexpr Index padded_width(Index count) {
  return (count + kWidthStep - 1) / kWidthStep * kWidthStep;
}

}  // namespace robsid
