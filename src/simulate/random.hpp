#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "robsid/types.hpp"

namespace robsid {

/// The independent streams of one seed.
enum class RandomStream : std::uint8_t { kPlant, kStart, kInputs, kNoise, kTimes, kAttacks };

/// Random numbers that are the same on every platform, as the standard library's distributions
/// and logarithm are not. They need only the operations that IEEE 754 rounds exactly.
class Random {
 public:
  Random(std::uint64_t seed, RandomStream stream);

  /// Blackman and Vigna's xoshiro256++.
  std::uint64_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  /// From 0 to `count` - 1.
  Index below(Index count) {
    return static_cast<Index>(bits() % static_cast<std::uint64_t>(count));
  }
  /// Standard Gaussian.
  double gaussian();

 private:
  double gaussian_tail();

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace robsid
