#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "robsid/robsid.hpp"

namespace robsid {

/// Each fuzzer of a JSON file defines this: it reads the text, and then uses what it read.
void read_and_use(std::string_view text);

/// Refusing with an InputError is right. Any other exception is a finding.
inline void unless_refused(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Sixty rows of noise with the model's columns, one of them missing, and a gap.
inline Dataset log_for(const Model& model) {
  Matrix x = Matrix::Random(60, std::ssize(model.states));
  const Matrix u = Matrix::Random(60, std::ssize(model.inputs));
  x(40, 0) = NAN;
  Dataset log = make_dataset(x, u, {.states = model.states, .inputs = model.inputs, .threads = 1});
  log.time.gaps = {50};
  return log;
}

}  // namespace robsid
