#pragma once

#include <algorithm>
#include <vector>

#include "core/ranked.hpp"

namespace robsid::robust {

/// The value with this share of `values` below it, or 0 if there are none. It reorders them.
template <class Value>
Value quantile(std::vector<Value>& values, double share) {
  if (values.empty()) return 0;
  const Index count = std::ssize(values);
  return ranked(std::span(values),
                std::min(count - 1, static_cast<Index>(share * static_cast<double>(count))));
}

/// part / whole, or 0 of nothing.
inline double ratio(Index part, Index whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace robsid::robust
