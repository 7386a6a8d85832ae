#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// Moves the values that are `low` to the front, and returns their end. It has no branch on the
/// values, since the processor would guess half of them wrong.
template <class Value, class Test>
Value* move_forward(Value* begin, Value* end, const Test& low) {
  for (Value* next = begin; next != end; ++next) {
    const Value value = *next;
    *next = *begin;
    *begin = value;
    begin += low(value);
  }
  return begin;
}

/// The value with `rank` smaller ones, several times as fast as std::nth_element. It reorders them.
template <class Value>
Value ranked(std::span<Value> values, Index rank) {
  constexpr int kMostRounds = 64;  // Past these, the pivots are poor.
  Value* begin = values.data();
  Value* end = begin + values.size();
  Value* at = begin + rank;
  for (int round = 0; round < kMostRounds; ++round) {
    const Value middle = begin[(end - begin) / 2];
    const Value pivot =
        std::max(std::min(*begin, middle), std::min(std::max(*begin, middle), end[-1]));
    Value* split = move_forward(begin, end, [=](Value value) { return value < pivot; });
    if (split == begin) {
      split = move_forward(begin, end, [=](Value value) { return !(pivot < value); });
      if (at < split) return pivot;
    }
    (at < split ? end : begin) = split;
  }
  std::nth_element(begin, at, end);
  return *at;
}

/// The value with this share of `values` below it, or 0 if there are none. It reorders them.
template <class Value>
Value quantile(std::vector<Value>& values, double share) {
  if (values.empty()) return 0;
  const Index count = std::ssize(values);
  return ranked(std::span(values),
                std::min(count - 1, static_cast<Index>(share * static_cast<double>(count))));
}

}  // namespace robsid
