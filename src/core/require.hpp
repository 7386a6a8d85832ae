#pragma once

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <utility>

#include "robsid/errors.hpp"

namespace robsid {

/// Throws InputError with the formatted message.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// Refuses unless the condition holds.
template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) refuse(message, std::forward<Args>(args)...);
}

/// For a sample time that a user gives.
inline void require_valid_dt(std::optional<double> dt) {
  require(!dt || (*dt > 0 && std::isfinite(*dt)), "dt is {}, but must be a positive number",
          dt.value_or(0));
}

}  // namespace robsid
