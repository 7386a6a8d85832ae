#pragma once

#include <optional>
#include <vector>

#include "command.hpp"

namespace robsid::cli {

/// Adds the flags that shape a model, but for --lags. Only a fit can choose those or the delay.
inline void add_structure_flags(std::vector<Flag>& flags, std::optional<Index>& input_lags,
                                Flag::Target delay, bool& no_offset) {
  const bool takes_auto = std::holds_alternative<std::vector<std::string>*>(delay);
  flags.insert(flags.end(), {{"--input-lags", &input_lags, "K", "Past inputs (default: as --lags)"},
                             {"--delay", delay, "STEPS",
                              std::string("Dead time: one number, or one per input (3,0)") +
                                  (takes_auto ? ", or auto" : "")},
                             {"--no-offset", &no_offset, "", "Fit no constant term"}});
}

}  // namespace robsid::cli
