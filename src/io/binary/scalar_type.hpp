#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/time_format.hpp"
#include "robsid/types.hpp"

namespace robsid::io {

/// A type of binary values, as NumPy spells it.
class ScalarType {
 public:
  /// Throws InputError, saying that `owner` holds it, unless it is a real number, a date or a
  /// duration.
  ScalarType(std::string_view spelling, std::string_view owner);

  [[nodiscard]] Index bytes() const { return bytes_; }
  [[nodiscard]] bool is_date() const { return kind_ == 'M'; }
  [[nodiscard]] bool is_time() const { return kind_ == 'M' || kind_ == 'm'; }

  /// Converts values that lie `stride` bytes apart.
  void to_doubles(const char* first, Index stride, std::span<double> values) const;
  /// A date, or a duration as the time since 1970; nothing if it is missing.
  [[nodiscard]] std::optional<Instant> to_instant(const char* value) const;
  /// A number in full, since a double would round a large integer; empty if it is missing.
  [[nodiscard]] std::string to_text(const char* value) const;

 private:
  template <class Stored>
  Stored load(const char* value) const;
  template <class Stored>
  void convert(const char* first, Index stride, std::span<double> values) const;
  bool read_unit(std::string_view unit);

  char kind_ = 0;
  Index bytes_ = 0;
  bool swapped_ = false;
  std::int64_t ticks_per_second_ = 1;
  std::int64_t seconds_per_tick_ = 1;
};

}  // namespace robsid::io
