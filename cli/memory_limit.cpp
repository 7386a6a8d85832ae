#include "memory_limit.hpp"

#include <malloc.h>
#include <sys/resource.h>

namespace robsid::cli {
namespace {

std::string what_needs_memory(const FitArguments& given) {
  if (!given.report.empty()) return "--report";
  if (given.holdout) return "--holdout";
  if (parse_method(given.fit.method) != Method::kAuto && states_any(given.fit.beliefs)) {
    return "--method " + given.fit.method + " with constraints";
  }
  return "";
}

/// glibc reserves 64 MiB of addresses for the heap of each further thread.
void spare_address_space() {
#ifdef M_ARENA_MAX
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): no other thread has started.
  }
#endif
}

}  // namespace

MemoryLimit memory_limit(const FitArguments& given) {
  spare_address_space();
  const std::string obstacle = what_needs_memory(given);
  if (!given.memory.empty()) return {parse_memory(given.memory), obstacle};
  return {obstacle.empty() ? default_memory() : 0};
}

}  // namespace robsid::cli
