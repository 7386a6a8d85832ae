#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "robsid/beliefs.hpp"

namespace robsid::cli {

struct BeliefFlags {
  std::string file{};
  std::vector<std::string> known{};
  std::vector<std::string> trusted{};
  std::vector<std::string> exact{};
  std::optional<double> max_norm{};
  std::vector<std::string> channels{};
  std::optional<double> noise{};
};

void add_belief_flags(std::vector<Flag>& flags, BeliefFlags& given);

inline bool states_any(const BeliefFlags& given) {
  const auto& [file, known, trusted, exact, max_norm, channels, noise] = given;
  return !file.empty() || !known.empty() || !trusted.empty() || !exact.empty() || max_norm ||
         !channels.empty() || noise;
}

/// What the file states, and then the flags. Throws InputError if one is malformed.
Beliefs beliefs(const BeliefFlags& given);

}  // namespace robsid::cli
