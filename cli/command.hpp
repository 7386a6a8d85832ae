#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "robsid/types.hpp"
#include "session.hpp"

namespace robsid::cli {

enum ExitStatus : std::uint8_t {
  kDone = 0,
  kFailed = 1,    ///< Anything but bad input, such as a fit that did not converge.
  kBadInput = 2,  ///< Bad input or usage, or infeasible beliefs: every InputError.
  kAlarm = 3,
  kInterrupted = 130,
};

/// A flag, or a positional argument if its name has no dash.
struct Flag {
  /// Where the value goes. A bool takes no value. Lists may be given several times, and lists of
  /// numbers with commas too.
  using Target = std::variant<bool*, std::string*, int*, Index*, double*, std::optional<Index>*,
                              std::optional<double>*, std::vector<std::string>*,
                              std::vector<Index>*, std::vector<double>*>;

  std::string names;  ///< Such as "-o,--output" or "LOG".
  Target target;
  std::string value;  ///< What the help calls the value, such as "K"; empty for a bool.
  std::string help;
  bool required = false;
  std::string group = "Options";  ///< The heading in the help.
};

/// Adds flags under one heading of the help.
inline void add_group(std::vector<Flag>& flags, const std::string& heading,
                      std::vector<Flag> group) {
  for (Flag& flag : group) {
    flag.group = heading;
    flags.push_back(std::move(flag));
  }
}

/// A command as plain data, so that only parse.cpp compiles the argument parser.
struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::vector<Flag> flags;
  /// Runs once the flags' targets are filled. It owns them, usually through a shared_ptr.
  std::function<ExitStatus(Session&)> run;
  std::string examples{};  ///< Ends the command's help.
};

}  // namespace robsid::cli
