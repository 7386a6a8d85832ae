#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/characters.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// The common spellings of a number, correctly rounded, several times as fast as std::from_chars.
// No branch depends on how many digits stand before or after the point, which in a log is random.
namespace robsid::io {

/// scan_number() may read this many bytes from the start of a number on.
inline constexpr std::size_t kScanPadding = 64;

#ifdef __SSE2__
namespace fast_number {

__extension__ using Wide = unsigned __int128;

constexpr int kMostDigits = 19;  // As many as fit in 64 bits.
constexpr int kFewDigits = 13;   // Fixed formats have fewer, and doubles in full have more.
constexpr int kMostExponent = 64;

/// A power of ten as `bits` times 2^`exponent`, rounded down, with the top bit of `bits` set.
struct Power {
  std::uint64_t bits;
  int exponent;
};

inline constexpr auto kPowers = [] {
  std::array<Power, 2 * kMostExponent + 1> powers{};
  for (const int direction : {-1, 1}) {
    Wide bits = Wide{1} << 120U;  // Kept between 2^120 and 2^121.
    int exponent = -120;
    for (int k = 0; k <= kMostExponent; ++k) {
      powers[kMostExponent + direction * k] = {static_cast<std::uint64_t>(bits >> 57U),
                                               exponent + 57};
      bits = direction > 0 ? bits * 10 : bits * 16 / 10;
      exponent -= direction > 0 ? 0 : 4;
      for (; bits >> 121U != 0; ++exponent) bits >>= 1U;
    }
  }
  return powers;
}();

/// The powers of ten that a double holds exactly.
inline constexpr auto kExactPowers = [] {
  std::array<double, 23> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
  return powers;
}();

/// Per character: the lowest bit if it is a sign, and a double's sign bit if it is a minus.
inline constexpr auto kSigns = [] {
  std::array<std::uint64_t, 256> signs{};
  signs['+'] = 1;
  signs['-'] = 1 | std::uint64_t{1} << 63U;
  return signs;
}();

inline __m128i load(const char* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

/// Sixteen bytes of which the first `count`, from -16 to 32, have all their bits set.
inline __m128i first_bytes(int count) {
  static constexpr auto kEdge = [] {
    std::array<char, 64> edge{};
    for (int k = 0; k < 32; ++k) edge[k] = -1;
    return edge;
  }();
  return load(kEdge.data() + 32 - count);
}

/// A bit for each of the next sixteen characters that is a digit.
inline unsigned digit_bits(const char* text) {
  const __m128i shifted = _mm_add_epi8(load(text), _mm_set1_epi8(128 - '0'));
  return _mm_movemask_epi8(_mm_cmplt_epi8(shifted, _mm_set1_epi8(-128 + 10)));
}

/// Sixteen of `count` digits that have a point after the first `whole`, with zeros after them.
inline __m128i digit_values(const char* text, int whole, int count) {
  const __m128i before = first_bytes(whole);
  const __m128i joined =
      _mm_or_si128(_mm_and_si128(before, load(text)), _mm_andnot_si128(before, load(text + 1)));
  return _mm_and_si128(_mm_sub_epi8(joined, _mm_set1_epi8('0')), first_bytes(count));
}

inline std::uint64_t sixteen_digits(__m128i values) {
  const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(values, _mm_set1_epi16(10 * 256 + 1)), 8);
  const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(65536 + 100));
  const __m128i eights =
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(65536 + 10'000));
  std::array<std::uint32_t, 2> halves{};
  std::memcpy(halves.data(), &eights, sizeof halves);
  return std::uint64_t{halves[0]} * 100'000'000 + halves[1];
}

inline std::uint64_t nineteen_digits(const char* text, int whole, int count) {
  const auto last =
      static_cast<unsigned>(_mm_cvtsi128_si32(digit_values(text + 16, whole - 16, count - 16)));
  return 1000 * sixteen_digits(digit_values(text, whole, count)) +
         (100 * (last & 0xFFU) + 10 * (last >> 8U & 0xFFU) + (last >> 16U & 0xFFU));
}

inline bool take_exponent(const char*& next, int& exponent) {
  const bool negative = *++next == '-';
  next += static_cast<int>(negative) | static_cast<int>(*next == '+');
  const char* const first = next;
  int value = 0;
  while (is_digit(*next) && next - first < 4) value = 10 * value + (*next++ - '0');
  exponent += value * (1 - 2 * static_cast<int>(negative));
  return next != first;
}

/// Sets `bits` to those of the double nearest to digits times 10^exponent, unless it is too close
/// to call. The 64-bit product is less than 3 below the true one, so it rounds alike unless it is
/// next to a tie (Lemire, "Number parsing at a gigabyte per second").
inline bool round_to_double(std::uint64_t digits, int exponent, std::uint64_t& bits) {
  if (exponent < -kMostExponent || exponent > kMostExponent) return false;
  const Power power = kPowers[exponent + kMostExponent];
  const int zeros = std::countl_zero(digits | 1U);
  const auto product = static_cast<std::uint64_t>((Wide{digits << zeros} * power.bits) >> 64U);
  const int spare = 10 + static_cast<int>(product >> 63U);
  const std::uint64_t half = std::uint64_t{1} << (spare - 1);
  const std::uint64_t rest = product & (2 * half - 1);
  const int biased = 1023 + 51 + 64 + spare - zeros + power.exponent;
  bits = (static_cast<std::uint64_t>(biased) << 52U) + (product >> spare) +
         static_cast<std::uint64_t>(rest > half);
  bits &= -static_cast<std::uint64_t>(digits != 0);
  return half - rest > 2;
}

}  // namespace fast_number

/// Reads a number such as -12.5 or 1.25e+01 and returns its end, or null if what is at `next` needs
/// parse_number().
[[gnu::always_inline]] inline const char* scan_number(const char* next, char decimal_mark,
                                                      double& value) {
  namespace fast = fast_number;
  const std::uint64_t first = fast::kSigns[static_cast<unsigned char>(*next)];
  const std::uint64_t sign = first & 1U;
  const char* text = next + sign;
  // A bit per character that is no digit; the top two end a number that is too long.
  const unsigned others =
      ~(fast::digit_bits(next) | fast::digit_bits(next + 16) << 16U) >> sign | 3U << 30U;
  int whole = std::countr_zero(others);
  int count = whole;
  next = text + whole;
  if (*next == decimal_mark) {
    count = std::countr_zero(others & (others - 1)) - 1;
    next = text + count + 1;
  }
  int exponent = whole;  // Of ten, were the point in front of the digits.
  if (count == 0 || count >= 29) return nullptr;
  if ((*next == 'e' || *next == 'E') && !fast::take_exponent(next, exponent)) return nullptr;

  std::uint64_t bits = 0;
  if (const unsigned scale = 16 - exponent;
      count <= fast::kFewDigits && scale < fast::kExactPowers.size()) {
    // Both are exact, since the digits end in zeros, so the one division rounds correctly.
    const auto digits =
        static_cast<std::int64_t>(fast::sixteen_digits(fast::digit_values(text, whole, count)));
    bits = std::bit_cast<std::uint64_t>(static_cast<double>(digits) / fast::kExactPowers[scale]);
  } else {
    for (; count > fast::kMostDigits; ++text, --count, --exponent) {
      if (text[whole > 0 ? 0 : 1] != '0') return nullptr;  // Only leading zeros may go.
      whole -= static_cast<int>(whole > 0);
    }
    if (!fast::round_to_double(fast::nineteen_digits(text, whole, count),
                               exponent - fast::kMostDigits, bits))
      return nullptr;
  }
  value = std::bit_cast<double>(bits | (first - sign));
  return next;
}
#else
/// On other processors parse_number() reads them all.
inline const char* scan_number(const char* /*next*/, char /*decimal_mark*/, double& /*value*/) {
  return nullptr;
}
#endif

}  // namespace robsid::io
