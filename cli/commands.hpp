#pragma once

#include <vector>

#include "command.hpp"

namespace robsid::cli {

// Each is made in the file of its name.
Command fit_command();
Command simulate_command();

/// Every command, in the order of the help.
inline std::vector<Command> all_commands() { return {simulate_command()}; }

}  // namespace robsid::cli
