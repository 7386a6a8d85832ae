#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "robsid/types.hpp"

namespace robsid {

/// Counts residuals by the binary exponent of their squares, among the sums of a pass. That gives
/// quantiles of their norms to a factor of 1.4, in units where the targets are near 1.
struct SizeHistogram {
  static constexpr Index kBins = 144;

  /// Adds a block of a log with `steps` steps. On a long log a share of each block will do.
  static void add(double* bins, const double* squares, Index count, Index steps) {
    constexpr Index kEnoughSteps = 512;
    const Index stride = std::clamp<Index>(steps / kEnoughSteps, 1, 15) | 1;
    for (Index t = 0; t < count; t += stride) {
      const auto exponent =
          static_cast<Index>(std::bit_cast<std::uint64_t>(squares[t]) >> 52U) - 1023;
      bins[std::clamp<Index>(exponent - kLeastExponent, 0, kBins - 1)] += 1;
    }
  }

  /// A norm that at least this share of the residuals stay below.
  static double quantile(const double* bins, double share) {
    double left = share * std::accumulate(bins, bins + kBins, 0.0);
    int bin = 0;
    while (bin + 1 < kBins && (left -= bins[bin]) > 0) ++bin;
    return std::sqrt(std::ldexp(1.0, bin + 1 + kLeastExponent));
  }

 private:
  static constexpr int kLeastExponent = -128;
};

}  // namespace robsid
