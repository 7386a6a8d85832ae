#pragma once

#include "core/ranked.hpp"

namespace robsid::robust {

/// part / whole, or 0 of nothing.
inline double ratio(Index part, Index whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace robsid::robust
