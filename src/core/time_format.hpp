#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace robsid {

inline constexpr std::int64_t kSecondsPerDay = 86'400;
inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr std::string_view kNumberFormat = "number";

/// A stamp, read exactly.
struct Instant {
  std::int64_t seconds = 0;  ///< Since 1970 in UTC, or since midnight for a clock time.
  std::int64_t nanos = 0;
  int zone = 0;        ///< How many minutes ahead of UTC it was written.
  int decimals = 0;    ///< How many digits it had after the point.
  int seconds_at = 0;  ///< Where in its text the two digits of the seconds stand, if they do.

  [[nodiscard]] double since(std::int64_t origin) const {
    return static_cast<double>(seconds - origin) + static_cast<double>(nanos) * 1e-9;
  }
};

/// One way to write stamps: Clock::format, compiled.
///
/// Patterns are those of strftime (%Y %y %m %b %B %d %j %a %H %I %M %S %p %z), with %q for a
/// quarter and %J for elapsed days. Reading forgives what varies within real columns: seconds may
/// have a fraction, any zone may follow, a space stands for a "T" too, and the seconds or the whole
/// time of day may be left out.
class TimeFormat {
 public:
  enum class Kind : std::uint8_t { kNumber, kEpoch, kDate, kClock };

  /// A conversion, or a literal character if `code` is 0.
  struct Token {
    char code = 0;
    char modifier = 0;  ///< '-' for no padding, ':' for a colon in the zone; or the literal.
  };

  /// Throws InputError if the pattern has an unknown conversion, or none.
  explicit TimeFormat(std::string_view name = kNumberFormat);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool has(char code) const;
  /// The digits of a second in an epoch stamp: 0 for seconds, 3 for milliseconds, and so on.
  [[nodiscard]] int epoch_digits() const { return epoch_digits_; }
  /// After how many seconds a clock time starts again; 0 for other stamps.
  [[nodiscard]] double period() const;

  /// Not for plain numbers, which the number parser reads.
  [[nodiscard]] std::optional<Instant> parse(std::string_view text) const;
  [[nodiscard]] std::string print(const Instant& instant) const;

 private:
  void compile(std::string_view pattern);

  std::string name_;
  Kind kind_ = Kind::kNumber;
  int epoch_digits_ = 0;
  bool has_seconds_ = false;
  std::vector<Token> tokens_;
};

/// Reads the stamps of a column in turn. Most differ from the one before only in their seconds, and
/// then only those are read.
class StampSequence {
 public:
  /// The result lasts until the next call; null if `text` is no stamp.
  const Instant* parse(const TimeFormat& format, std::string_view text);

 private:
  bool read_seconds_alone(std::string_view text);

  std::string text_;         ///< Of the last stamp that was read in full.
  std::int64_t minute_ = 0;  ///< Its start, as Instant::seconds.
  Instant instant_;
};

/// The month, from 1, of an English name or its short form.
std::optional<int> month_number(std::string_view name);
std::string_view month_name(int month);

}  // namespace robsid
