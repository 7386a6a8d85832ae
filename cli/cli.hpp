#pragma once

#include <string>
#include <vector>

#include "robsid/log.hpp"

namespace robsid::cli {

/// Runs the `robsid` command on `arguments`, which leave out the program's name, and returns its
/// exit status. It handles Ctrl-C and a closed pipe itself while it runs, and never throws.
int run(const std::vector<std::string>& arguments, const Loader& loader = {});

}  // namespace robsid::cli
