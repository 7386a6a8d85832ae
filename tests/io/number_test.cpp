#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "io/text/cells.hpp"
#include "io/text/fast_number.hpp"

namespace robsid::io {
namespace {

/// Compares with the C library, bit for bit. Returns whether the quick scan took the number.
bool agrees_with_strtod(const std::string& text) {
  const auto expected = std::bit_cast<std::uint64_t>(std::strtod(text.c_str(), nullptr));
  EXPECT_EQ(std::bit_cast<std::uint64_t>(parse_number(text, {}).value_or(kMissing)), expected)
      << text;
  const std::string padded = text + std::string(kScanPadding + 1, '\n');
  double value = 0;
  if (scan_number(padded.data(), '.', value) != padded.data() + text.size()) return false;
  EXPECT_EQ(std::bit_cast<std::uint64_t>(value), expected) << text;
  return true;
}

TEST(Number, RandomDigitsRoundCorrectly) {
  std::mt19937_64 random(1);
  constexpr int kTrials = 100'000;
  int scanned = 0;
  for (int trial = 0; trial < kTrials && !HasFailure(); ++trial) {
    std::string text = std::string(random() % 3, '0') + std::to_string(random() >> random() % 64);
    text.insert(random() % (text.size() + 1), 1, '.');
    if (random() % 2 == 0) text += 'e' + std::to_string(static_cast<int>(random() % 41) - 20);
    scanned += static_cast<int>(agrees_with_strtod(random() % 2 == 0 ? text : '-' + text));
  }
#ifdef __SSE2__
  EXPECT_GT(scanned, kTrials * 0.9);
#endif
}

TEST(Number, NumbersNextToATieRoundCorrectly) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 30'000 && !HasFailure(); ++trial) {
    const auto odd = static_cast<long double>(random() >> 10U | 1U | std::uint64_t{1} << 53U);
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*Le", 16 + trial % 3,
                  std::ldexp(odd, static_cast<int>(random() % 120) - 80));
    agrees_with_strtod(text.data());
  }
}

TEST(Number, Extremes) {
  for (const char* text :
       {"0", "-0.0", "9007199254740993", "18446744073709551615", "18446744073709551616", "1e27",
        "0.99999999999999999999", "9999999999999999999e27", "4.9e-324", "1e-999",
        "1.7976931348623157e308", "1.0000000000000000000000000000001", "1e+0005"}) {
    agrees_with_strtod(text);
  }
  EXPECT_TRUE(std::isnan(parse_number("1e999", {}).value_or(0)));
}

TEST(Number, WhatIsNoNumber) {
  for (const char* text : {"", "-", ".", "+-1", "1e", "1e+", "e5", "1..2", "1,5", "1,234", "1 2",
                           "0x1p3", "1f", "true"}) {
    EXPECT_FALSE(parse_number(text, {})) << text;
  }
}

}  // namespace
}  // namespace robsid::io
