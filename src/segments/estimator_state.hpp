#pragma once

#include <any>
#include <string>

#include "core/wire.hpp"

namespace robsid {

/// What an estimator keeps with a segment: one value of any type that can cross the wire.
class EstimatorState {
 public:
  /// The value, which starts as its default. All calls must name the same type.
  template <class Value>
  Value& as() const {
    if (!value_.has_value()) {
      value_ = bytes_.empty() ? Value() : Reader(bytes_).take<Value>();
      encode_ = [](Writer& out, const std::any& own) { out(std::any_cast<const Value&>(own)); };
    }
    return std::any_cast<Value&>(value_);
  }

  friend void transfer(Reader& in, EstimatorState& state) { in(state.bytes_); }
  friend void transfer(Writer& out, EstimatorState& state) {
    Writer own;
    if (state.value_.has_value()) state.encode_(own, state.value_);
    out(state.value_.has_value() ? own.text : state.bytes_);
  }

 private:
  std::string bytes_;  // as it was read, until its type is named
  mutable std::any value_;
  mutable void (*encode_)(Writer&, const std::any&) = nullptr;
};

}  // namespace robsid
