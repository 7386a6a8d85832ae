#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "core/characters.hpp"
#include "core/time_format.hpp"

namespace robsid {
namespace {

constexpr std::array<std::int64_t, 10> kTenToThe = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

/// Reads the parts of one date or clock time.
class StampScanner {
 public:
  StampScanner(std::string_view text, bool has_date)
      : start_(text.data()), rest_(text), has_date_(has_date) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  bool literal(char c) {
    if (c != ' ' && c != 'T') return take(rest_, {&c, 1});
    return take(rest_, "T") || !take_while(rest_, is_blank).empty();
  }

  /// `is_set_off` unless another conversion follows at once, as in "%H%M".
  bool conversion(char code, bool is_set_off = true) {
    // What leads a clock time may be a duration, and pass the day or the hour.
    const bool is_duration = !has_date_ && is_set_off && rest_.data() == start_;
    switch (code) {
      case 'Y':
        return number(year_, 4, 4);
      case 'y':
        return short_year();
      case 'q':
        return quarter();
      case 'm':
        return number(month_, 1, 2);
      case 'b':
      case 'B':
        return named_month();
      case 'd':
        return number(day_, 1, 2);
      case 'j':
        return number(later_days_, 1, 3) && later_days_-- > 0;
      case 'J':
        return number(later_days_, 1, 6);
      case 'a':
        return !take_while(rest_, is_letter).empty();
      case 'H':
        return number(hour_, 1, is_duration ? 6 : 2) && (hour_ <= 24 || is_duration);
      case 'I':
        return number(hour_, 1, 2) && hour_ <= 12;
      case 'M':
        return number(minute_, 1, is_duration ? 6 : 2) && (minute_ < 60 || is_duration);
      case 'S':
        return seconds();
      case 'p':
        return half_of_day();
      default:
        return zone();
    }
  }

  /// Takes "Z", an offset, a name such as "CET" (which is not looked up), or nothing.
  bool zone() {
    take_while(rest_, is_blank);
    const std::string_view name = take_while(rest_, is_letter);
    if (same_letters(name, "AM") || same_letters(name, "PM")) return false;
    const int sign = take(rest_, "+") ? 1 : -static_cast<int>(take(rest_, "-"));
    if (sign == 0) return true;
    int hours = 0;
    int minutes = 0;
    if (!number(hours, 1, 2)) return false;
    take(rest_, ":");
    number(minutes, 0, 2);
    instant_.zone = sign * (60 * hours + minutes);
    return hours < 24 && minutes < 60;
  }

  std::optional<Instant> finish() {
    const auto date = std::chrono::year(year_) / month_ / day_;
    if (!at_end() || !date.ok()) return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count() + later_days_;
    instant_.seconds =
        days * kSecondsPerDay + hour_ * 3600LL + (minute_ - instant_.zone) * 60LL + second_;
    return instant_;
  }

 private:
  bool number(int& value, std::size_t fewest, std::size_t most) {
    std::size_t count = 0;
    int sum = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      sum = 10 * sum + (rest_[count] - '0');
    }
    value = sum;
    rest_.remove_prefix(count);
    return count >= fewest;
  }

  bool short_year() {
    if (!number(year_, 2, 2)) return false;
    year_ += year_ < 69 ? 2000 : 1900;  // POSIX's pivot.
    return true;
  }

  bool quarter() {
    if (!number(month_, 1, 1) || month_ == 0) return false;
    month_ = 3 * month_ - 2;
    return true;
  }

  bool named_month() {
    month_ = month_number(take_while(rest_, is_letter)).value_or(0);
    return month_ != 0;
  }

  bool seconds() {
    const char* const first = rest_.data();
    if (!number(second_, 1, 2) || second_ > 60) return false;
    if (rest_.data() == first + 2) instant_.seconds_at = static_cast<int>(first - start_);
    if (rest_.size() < 2 || !is_digit(rest_[1])) return true;
    // Some loggers set the milliseconds off with a third colon.
    if (!take(rest_, ".") && !take(rest_, ",") && !take(rest_, ":")) return true;
    const std::size_t before = rest_.size();
    int fraction = 0;
    number(fraction, 1, 9);
    instant_.decimals = static_cast<int>(before - rest_.size());
    instant_.nanos = fraction * kTenToThe[9 - instant_.decimals];
    take_while(rest_, is_digit);
    return true;
  }

  bool half_of_day() {
    const std::string_view word = take_while(rest_, is_letter);
    const bool afternoon = same_letters(word, "PM");
    hour_ = hour_ % 12 + (afternoon ? 12 : 0);
    return afternoon || same_letters(word, "AM");
  }

  const char* start_;
  std::string_view rest_;
  bool has_date_;
  int year_ = 1970, month_ = 1, day_ = 1, later_days_ = 0;
  int hour_ = 0, minute_ = 0, second_ = 0;
  Instant instant_;
};

/// Reads the whole and the fractional part apart, since a double cannot hold nanoseconds since
/// 1970.
std::optional<Instant> parse_epoch(std::string_view text, int unit_digits) {
  const char* const end = text.data() + text.size();
  std::int64_t ticks = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, ticks);
  if (error != std::errc() || text.front() == '-') return std::nullopt;
  std::string_view rest(stop, end);
  const bool has_point = take(rest, ".") || take(rest, ",");
  const std::string_view digits = has_point ? take_while(rest, is_digit) : "";
  Instant instant;
  if (rest.empty()) {
    instant.seconds = ticks / kTenToThe[unit_digits];
    instant.nanos = ticks % kTenToThe[unit_digits] * kTenToThe[9 - unit_digits];
    for (const char digit : digits.substr(0, 9 - unit_digits)) {
      instant.nanos += (digit - '0') * kTenToThe[9 - unit_digits - ++instant.decimals];
    }
    return instant;
  }
  double value = 0;  // With an exponent, as NumPy writes it.
  if (std::from_chars(text.data(), end, value).ptr != end || value > 9e18) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(value);
  instant.seconds = whole / kTenToThe[unit_digits];
  instant.nanos = whole % kTenToThe[unit_digits] * kTenToThe[9 - unit_digits] +
                  static_cast<std::int64_t>((value - std::floor(value)) *
                                            static_cast<double>(kTenToThe[9 - unit_digits]));
  instant.decimals = std::max(0, 6 - unit_digits);
  return instant;
}

}  // namespace

std::optional<Instant> TimeFormat::parse(std::string_view text) const {
  if (kind_ == Kind::kEpoch) return parse_epoch(text, epoch_digits_);
  StampScanner scanner(text, kind_ == Kind::kDate);
  bool has_minutes = false;
  for (auto token = tokens_.begin(); token != tokens_.end(); ++token) {
    if (token->code != 0) {
      const bool is_set_off = token + 1 == tokens_.end() || token[1].code == 0;
      if (!scanner.conversion(token->code, is_set_off)) return std::nullopt;
      has_minutes |= token->code == 'M';
      const bool stray_seconds = token->code == 'M' && !has_seconds_ && scanner.literal(':');
      if (stray_seconds && !scanner.conversion('S')) return std::nullopt;
      continue;
    }
    if (scanner.literal(token->modifier)) continue;
    // Spreadsheets drop the time of day at midnight, and seconds that are zero.
    const char next = token + 1 == tokens_.end() ? '\0' : token[1].code;
    if (scanner.at_end() && (next == 'H' || next == 'I') && kind_ == Kind::kDate) break;
    if (next == 'S' && token - tokens_.begin() > 2) {
      ++token;
    } else if (next != 'z' && next != 'Z') {
      return std::nullopt;
    }
  }
  if (has_minutes && !scanner.at_end() && !scanner.zone()) return std::nullopt;
  return scanner.finish();
}

const Instant* StampSequence::parse(const TimeFormat& format, std::string_view text) {
  if (instant_.seconds_at > 0 && text.size() == text_.size() && read_seconds_alone(text))
    return &instant_;
  const auto instant = format.parse(text);
  if (!instant) return nullptr;
  instant_ = *instant;
  if (const int at = instant_.seconds_at; at > 0) {
    text_ = text;
    minute_ = instant_.seconds - (10 * (text[at] - '0') + text[at + 1] - '0');
  }
  return &instant_;
}

bool StampSequence::read_seconds_alone(std::string_view text) {
  const std::size_t at = instant_.seconds_at;
  if (text.substr(0, at) != std::string_view(text_).substr(0, at)) return false;
  if (text[at] < '0' || text[at] > '5' || !is_digit(text[at + 1])) return false;
  std::int64_t fraction = 0;
  for (std::size_t place = at + 2; place < text.size(); ++place) {
    const bool is_decimal = place > at + 2 && place <= at + 2 + instant_.decimals;
    if (is_decimal ? !is_digit(text[place]) : text[place] != text_[place]) return false;
    if (is_decimal) fraction = 10 * fraction + (text[place] - '0');
  }
  instant_.seconds = minute_ + (10 * (text[at] - '0') + text[at + 1] - '0');
  instant_.nanos = fraction * kTenToThe[9 - instant_.decimals];
  return true;
}

}  // namespace robsid
