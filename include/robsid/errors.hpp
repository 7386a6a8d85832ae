#pragma once

#include <stdexcept>

namespace robsid {

/// Data or options that cannot be used. The message names the field, its value and the rule.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The Progress callback asked to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace robsid
