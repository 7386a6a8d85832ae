#pragma once

#include <functional>

#include "robsid/types.hpp"

namespace robsid {

/// The number of cores that this process may run on.
int available_cores();

/// Runs task(0) to task(count - 1) on the calling thread and up to `lanes - 1` workers.
/// The workers are shared by the process, and a forked child starts its own.
void run_on_pool(int lanes, Index count, const std::function<void(Index)>& task);

}  // namespace robsid
