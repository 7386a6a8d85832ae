#pragma once

#include <cstdlib>
#include <memory>

#include "robsid/types.hpp"

namespace robsid {

/// The distance between columns of this many rows. An odd number of cache lines keeps them out of
/// each other's cache sets.
constexpr Index column_stride(Index rows) { return ((rows + 7) / 8 | 1) * 8; }

/// Asks for huge pages under the whole ones within a range that is not yet written.
void prefer_huge_pages(double* data, Index size);

/// Uninitialised doubles that start on a cache line. Large buffers ask for huge pages, which
/// makes their first use several times cheaper.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index size);

  [[nodiscard]] double* data() { return data_; }
  [[nodiscard]] const double* data() const { return data_; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  double* data_ = nullptr;
};

}  // namespace robsid
