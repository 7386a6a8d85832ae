#pragma once

#include <string>
#include <string_view>

#include "robsid/types.hpp"

namespace robsid {

/// The least memory to which reading and fitting can be held.
inline constexpr Index kLeastMemory = Index{64} << 20U;

/// How much memory a log and its fit may take. A log that needs more is kept on disk, in files
/// without a name in TMPDIR or else /var/tmp, which vanish however the process ends.
struct MemoryLimit {
  Index bytes = 0;  ///< 0 for no limit.
  /// Names something that needs the log in memory. A larger log is then refused.
  std::string obstacle{};
};

/// Half of what this process may use, by the machine, its control group and its resource limits.
Index default_memory();

/// The bytes that a size such as "512M" or "1.5 GB" stands for; K, M, G and T are powers of 1024.
/// Throws InputError if it is no size, or less than kLeastMemory.
Index parse_memory(std::string_view size);

}  // namespace robsid
