#include "core/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace robsid {

Buffer::Buffer(Index size) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  const std::size_t bytes = size * sizeof(double);
  const bool huge = bytes >= 2 * kHugePage;
  const std::size_t alignment = huge ? kHugePage : kCacheLine;
  // Aligned by hand: aligned_alloc fragments the heap, and then every fit faults in fresh pages.
  std::size_t space = bytes + alignment;
  memory_.reset(std::malloc(space));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  data_ = static_cast<double*>(std::align(alignment, bytes, start, space));
#ifdef MADV_HUGEPAGE
  if (huge) madvise(data_, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace robsid
