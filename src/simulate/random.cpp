#include "simulate/random.hpp"

#include <cmath>
#include <numbers>

namespace robsid {
namespace {

/// log(m 2^e) = 2 atanh((m - 1) / (m + 1)) + e log(2), to a few units in the last place.
double portable_log(double value) {
  int exponent = 0;
  double mantissa = std::frexp(value, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int power = 21; power >= 1; power -= 2) series = series * ratio * ratio + 1.0 / power;
  return 2 * ratio * series + exponent * std::numbers::ln2;
}

/// Marsaglia and Tsang's ziggurat: layers of equal area that cover exp(-x^2 / 2). Layer i reaches
/// out to edge[i], and from height[i] up to height[i + 1]. The lowest includes the tail.
struct Ziggurat {
  static constexpr int kLayers = 256;
  static constexpr double kTailStart = 3.6541528853610088;
  static constexpr double kTailHeight = 0.001260285930498598;
  static constexpr double kLayerArea = 0.004928673233974658;

  std::array<double, kLayers + 1> edge{kLayerArea / kTailHeight, kTailStart};
  std::array<double, kLayers + 1> height{0, kTailHeight};

  Ziggurat() {
    for (int layer = 2; layer < kLayers; ++layer) {
      height[layer] = height[layer - 1] + kLayerArea / edge[layer - 1];
      edge[layer] = std::sqrt(-2 * portable_log(height[layer]));
    }
    height[kLayers] = 1;
  }
};

/// Steele, Lea and Flood's SplitMix64, which turns similar seeds into unrelated states.
std::uint64_t split_mix(std::uint64_t& state) {
  std::uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

}  // namespace

Random::Random(std::uint64_t seed, RandomStream stream) {
  std::uint64_t key = split_mix(seed) ^ static_cast<std::uint64_t>(stream);
  for (std::uint64_t& word : state_) word = split_mix(key);
}

double Random::gaussian() {
  static const Ziggurat kZiggurat;
  const auto& [edge, height] = kZiggurat;
  for (;;) {
    const std::uint64_t word = bits();
    const std::uint64_t layer = word % Ziggurat::kLayers;
    const double signed_share =
        static_cast<double>(static_cast<std::int64_t>(word) >> 11) * 0x1p-52;
    const double value = signed_share * edge[layer];
    if (std::abs(value) < edge[layer + 1]) return value;
    if (layer == 0) return std::copysign(gaussian_tail(), value);
    const double level = height[layer] + uniform() * (height[layer + 1] - height[layer]);
    if (portable_log(level) < -value * value / 2) return value;
  }
}

double Random::gaussian_tail() {
  for (;;) {
    const double beyond = -portable_log(1 - uniform()) / Ziggurat::kTailStart;
    if (-2 * portable_log(1 - uniform()) > beyond * beyond) return Ziggurat::kTailStart + beyond;
  }
}

}  // namespace robsid
