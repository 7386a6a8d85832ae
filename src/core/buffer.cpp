#include "core/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace robsid {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

}  // namespace

void prefer_huge_pages([[maybe_unused]] double* data, [[maybe_unused]] Index size) {
#ifdef MADV_HUGEPAGE
  void* start = data;
  std::size_t bytes = size * sizeof(double);
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

Buffer::Buffer(Index size) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t bytes = size * sizeof(double);
  const bool huge = bytes >= 2 * kHugePage;
  const std::size_t alignment = huge ? kHugePage : kCacheLine;
  // Aligned by hand: aligned_alloc fragments the heap, and then every fit faults in fresh pages.
  std::size_t space = bytes + alignment;
  memory_.reset(std::malloc(space));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  data_ = static_cast<double*>(std::align(alignment, bytes, start, space));
  if (huge) prefer_huge_pages(data_, size);
}

}  // namespace robsid
