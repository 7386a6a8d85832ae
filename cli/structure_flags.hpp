#pragma once

#include <optional>
#include <vector>

#include "command.hpp"

namespace robsid::cli {

/// Adds the flags that shape a model, but for --lags: only a fit can choose those by itself.
inline void add_structure_flags(std::vector<Flag>& flags, std::optional<Index>& input_lags,
                                std::vector<Index>& delay, bool& no_offset) {
  flags.insert(flags.end(),
               {{"--input-lags", &input_lags, "K", "Past inputs (default: as --lags)"},
                {"--delay", &delay, "STEPS", "Dead time: one number, or one per input (3,0)"},
                {"--no-offset", &no_offset, "", "Fit no constant term"}});
}

}  // namespace robsid::cli
