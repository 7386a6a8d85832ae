#include "io/binary/scalar_type.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/encoding.hpp"
#include "io/text/cells.hpp"

namespace robsid::io {

ScalarType::ScalarType(std::string_view spelling, std::string_view owner)
    : swapped_(spelling.starts_with('>')) {
  if (spelling.size() >= 3) {
    kind_ = spelling[1];
    std::from_chars(spelling.data() + 2, spelling.data() + spelling.size(), bytes_);
  }
  const bool usual_size = bytes_ == 1 || bytes_ == 2 || bytes_ == 4 || bytes_ == 8;
  const bool is_integer = (kind_ == 'i' || kind_ == 'u' || kind_ == 'b') && usual_size;
  const bool is_float = kind_ == 'f' && bytes_ > 1 && (usual_size || bytes_ == sizeof(long double));
  require(
      is_integer || is_float || (is_time() && bytes_ == 8 && read_unit(spelling.substr(3))),
      "{} holds values of the type {}; a log needs real numbers, or times in units from days to "
      "nanoseconds",
      owner, excerpt(spelling));
}

bool ScalarType::read_unit(std::string_view unit) {
  struct Unit {
    std::string_view name;
    std::int64_t ticks_per_second;
    std::int64_t seconds_per_tick;
  };
  constexpr auto kUnits = std::to_array<Unit>({{"[D]", 1, kSecondsPerDay},
                                               {"[h]", 1, 3600},
                                               {"[m]", 1, 60},
                                               {"[s]", 1, 1},
                                               {"[ms]", 1'000, 1},
                                               {"[us]", 1'000'000, 1},
                                               {"[ns]", kNanosPerSecond, 1}});
  const auto* found = std::ranges::find(kUnits, unit, &Unit::name);
  if (found == kUnits.end()) return false;
  ticks_per_second_ = found->ticks_per_second;
  seconds_per_tick_ = found->seconds_per_tick;
  return true;
}

template <class Stored>
Stored ScalarType::load(const char* value) const {
  std::array<char, sizeof(Stored)> bytes;
  std::memcpy(bytes.data(), value, bytes.size());
  if (swapped_) [[unlikely]]
    std::ranges::reverse(bytes);
  Stored stored;
  std::memcpy(static_cast<void*>(&stored), bytes.data(), bytes.size());
  return stored;
}

template <class Stored>
void ScalarType::convert(const char* first, Index stride, std::span<double> values) const {
  for (Index row = 0; row < std::ssize(values); ++row) {
    values[row] = static_cast<double>(load<Stored>(first + row * stride));
  }
}

void ScalarType::to_doubles(const char* first, Index stride, std::span<double> values) const {
  const auto by_size = [&]<class One, class Two, class Four, class Eight>() {
    switch (bytes_) {
      case 1:
        return convert<One>(first, stride, values);
      case 2:
        return convert<Two>(first, stride, values);
      case 4:
        return convert<Four>(first, stride, values);
      case 8:
        return convert<Eight>(first, stride, values);
      default:
        return convert<long double>(first, stride, values);
    }
  };
  if (kind_ == 'f') {
    by_size.operator()<float, Eigen::half, float, double>();
  } else if (kind_ == 'i') {
    by_size.operator()<std::int8_t, std::int16_t, std::int32_t, std::int64_t>();
  } else {
    by_size.operator()<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>();
  }
}

std::optional<Instant> ScalarType::to_instant(const char* value) const {
  // Some 30,000 years. NumPy's "not a time" is the least integer.
  constexpr std::int64_t kFarthest = 1'000'000'000'000;
  const auto ticks = load<std::int64_t>(value);
  if (ticks == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  const std::int64_t rest = ticks % ticks_per_second_;
  const std::int64_t whole = ticks / ticks_per_second_ - (rest < 0 ? 1 : 0);
  if (std::abs(whole) > kFarthest / seconds_per_tick_) return std::nullopt;
  Instant instant{.seconds = whole * seconds_per_tick_,
                  .nanos = (rest < 0 ? rest + ticks_per_second_ : rest) *
                           (kNanosPerSecond / ticks_per_second_)};
  instant.decimals =
      3 * (static_cast<int>(instant.nanos != 0) + static_cast<int>(instant.nanos % 1'000'000 != 0) +
           static_cast<int>(instant.nanos % 1'000 != 0));
  return instant;
}

std::string ScalarType::to_text(const char* value) const {
  if (kind_ != 'f' && bytes_ == 8) return std::to_string(load<std::int64_t>(value));
  double number = 0;
  to_doubles(value, 0, {&number, 1});
  return std::isfinite(number) ? plain_digits(number) : "";
}

}  // namespace robsid::io
