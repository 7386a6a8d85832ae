#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace robsid::cli {

/// Fills the flags of the command that `arguments` name, and returns it. Returns null once it has
/// printed the help or the version. Throws InputError on bad usage.
const Command* parse(std::span<const Command> commands, const std::vector<std::string>& arguments,
                     Session& session);

}  // namespace robsid::cli
