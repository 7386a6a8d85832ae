#include "core/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "core/require.hpp"
#include "core/thread_pool.hpp"

namespace robsid {
namespace {

/// Lowers `limit` to that of a control group and of each group above it.
void apply_group_limits(const std::filesystem::path& root, std::filesystem::path group,
                        const char* file, Index& limit) {
  for (;; group = group.parent_path()) {
    if (Index own = 0; std::ifstream(root / group / file) >> own) limit = std::min(limit, own);
    if (group.empty()) return;
  }
}

Index usable_memory() {
  Index limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0) {
      limit = static_cast<Index>(std::min(own.rlim_cur, static_cast<rlim_t>(limit)));
    }
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find('/') + 1);
    if (line.starts_with("0::")) apply_group_limits("/sys/fs/cgroup", group, "memory.max", limit);
    if (line.find(":memory:") != std::string::npos) {
      apply_group_limits("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes", limit);
    }
  }
  return limit;
}

}  // namespace

Index default_memory() { return std::max(kLeastMemory, usable_memory() / 2); }

Index parse_memory(std::string_view size) {
  double number = 0;
  const char* const end = size.data() + size.size();
  std::string unit(std::from_chars(size.data(), end, number).ptr, end);
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
  double bytes = unit.empty() || unit == "B" ? number : 0;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    number *= 1024;
    if (unit == prefix || unit == prefix + 'B' || unit == prefix + "IB") bytes = number;
  }
  require(bytes >= kLeastMemory && bytes < 1e18,
          "memory is \"{}\", but must be a size of at least {}, such as 512M or 4G", size,
          size_text(kLeastMemory));
  return static_cast<Index>(bytes);
}

int threads_within(Index memory, Index each, int threads) {
  if (memory == 0 || threads < 0) return threads;
  const int wanted = threads == 0 ? available_cores() : threads;
  return static_cast<int>(std::clamp<Index>(memory / 2 / each, 1, wanted));
}

std::string size_text(Index bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20U);
  return mebibytes < 1000 ? fmt::format("{:.3g} MiB", mebibytes)
                          : fmt::format("{:.3g} GiB", mebibytes / 1024);
}

}  // namespace robsid
