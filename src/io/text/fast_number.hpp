#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "io/characters.hpp"

// The common spellings of a number, correctly rounded, in a third of the time of std::from_chars.
namespace robsid::io {

/// scan_number() may read this many bytes past the end of a number.
inline constexpr std::size_t kScanPadding = 8;

namespace fast_number {

__extension__ using Wide = unsigned __int128;

constexpr int kMostDigits = 19;    // As many as fit in 64 bits.
constexpr int kMostExponent = 27;  // 5^27 is the last power of five that does.

/// A power of ten as `bits` times 2^`exponent`, rounded down, with the top bit of `bits` set.
struct Power {
  std::uint64_t bits;
  int exponent;
};

inline constexpr auto kPowers = [] {
  std::array<Power, 2 * kMostExponent + 1> powers{};
  std::uint64_t five = 1;
  for (int k = 0; k <= kMostExponent; five *= 5, ++k) {
    const int width = 64 - std::countl_zero(five);
    powers[kMostExponent - k] = {static_cast<std::uint64_t>((Wide{1} << (63 + width)) / five),
                                 -63 - width - k};
    powers[kMostExponent + k] = {five << (64 - width), width - 64 + k};
  }
  return powers;
}();

/// Appends up to eight digits to `sum`, without a branch, and returns how many there were.
inline int take_eight_digits(const char*& next, std::uint64_t& sum) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::array<std::uint64_t, 9> kScale = {
      1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  constexpr std::uint64_t kEach = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, next, sizeof word);
  word ^= kEach * '0';
  const std::uint64_t others = ((word + kEach * 0x76) | word) & kEach * 0x80;
  const int count = std::countr_zero(others) / 8;
  word = (word << (32 - 4 * count)) << (32 - 4 * count);
  word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
  word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
  sum = sum * kScale[count] + ((word * 10'000 + (word >> 32U)) & 0xFFFFFFFFU);
  next += count;
  return count;
}

inline bool take_exponent(const char*& next, int& exponent) {
  const bool negative = *++next == '-';
  next += static_cast<int>(negative || *next == '+');
  const char* const first = next;
  int value = 0;
  while (is_digit(*next) && next - first < 4) value = 10 * value + (*next++ - '0');
  exponent += negative ? -value : value;
  return next != first;
}

/// The bits of the double nearest to digits times 10^exponent, or 0 if it is too close to call.
/// The 64-bit product is less than 2 below the true one (Lemire, "Number parsing at a gigabyte per
/// second"), so it rounds alike unless it is next to a tie.
inline std::uint64_t nearest_double(std::uint64_t digits, int exponent) {
  const Power power = kPowers[exponent + kMostExponent];
  const int zeros = std::countl_zero(digits);
  const auto product = static_cast<std::uint64_t>((Wide{digits << zeros} * power.bits) >> 64U);
  const int spare = 10 + static_cast<int>(product >> 63U);
  const std::uint64_t half = std::uint64_t{1} << (spare - 1);
  const std::uint64_t rest = product & (2 * half - 1);
  if (half - rest <= 1) return 0;
  const auto biased = static_cast<std::uint64_t>(1023 + 51 + 64 + spare - zeros + power.exponent);
  return (biased << 52U) + (product >> spare) + static_cast<std::uint64_t>(rest > half);
}

inline int leading_zeros(const char* first, char decimal_mark) {
  int zeros = 0;
  for (; *first == '0' || *first == decimal_mark; ++first) zeros += static_cast<int>(*first == '0');
  return zeros;
}

}  // namespace fast_number

/// Reads a number such as -12.5 or 1.25e+01 and returns its end, or null if what is at `next` needs
/// parse_number(). A character that is no part of a number must follow.
[[gnu::always_inline]] inline const char* scan_number(const char* next, char decimal_mark,
                                                      double& value) {
  using namespace fast_number;  // NOLINT(google-build-using-namespace)
  const bool negative = *next == '-';
  next += static_cast<int>(negative || *next == '+');
  const char* const first = next;
  std::uint64_t digits = 0;
  while (is_digit(*next)) digits = 10 * digits + static_cast<std::uint64_t>(*next++ - '0');
  std::int64_t count = next - first;
  int exponent = 0;
  if (*next == decimal_mark) {
    const char* const fraction = ++next;
    if (take_eight_digits(next, digits) == 8) {
      take_eight_digits(next, digits);
      take_eight_digits(next, digits);
    }
    exponent = static_cast<int>(fraction - next);
    count -= exponent;
  }
  if (count == 0) return nullptr;
  if (count > kMostDigits && count - leading_zeros(first, decimal_mark) > kMostDigits)
    return nullptr;
  if ((*next == 'e' || *next == 'E') && !take_exponent(next, exponent)) return nullptr;
  if (exponent < -kMostExponent || exponent > kMostExponent) return nullptr;
  std::uint64_t bits = 0;
  if (digits != 0) {
    bits = nearest_double(digits, exponent);
    if (bits == 0) return nullptr;
  }
  value = std::bit_cast<double>(bits | static_cast<std::uint64_t>(negative) << 63U);
  return next;
}

}  // namespace robsid::io
