#pragma once

#include "fit.hpp"
#include "robsid/memory.hpp"

namespace robsid::cli {

/// The limit of `robsid fit`. Unless the user gave one, there is none for a fit that needs its log
/// in memory. Throws InputError if --memory is no size.
MemoryLimit memory_limit(const FitArguments& given);

}  // namespace robsid::cli
