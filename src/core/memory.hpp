#pragma once

#include <string>

#include "robsid/memory.hpp"

namespace robsid {

/// As many of `threads` (0 for all cores) as can each have `each` bytes within half of `memory`
/// (0 for no limit), and at least one.
int threads_within(Index memory, Index each, int threads);

/// "512 MiB" or "1.5 GiB".
std::string size_text(Index bytes);

}  // namespace robsid
