#pragma once

#include <vector>

#include "command.hpp"

namespace robsid::cli {

// Each is made in the file of its name.
Command fit_command();
Command validate_command();
Command predict_command();
Command monitor_command();
Command track_command();
Command simulate_command();
Command certify_command();
Command plan_command();
Command reproduce_command();

/// Every command, in the order of the help.
inline std::vector<Command> all_commands() {
  return {fit_command(),      certify_command(), validate_command(),
          predict_command(),  monitor_command(), track_command(),
          simulate_command(), plan_command(),    reproduce_command()};
}

}  // namespace robsid::cli
