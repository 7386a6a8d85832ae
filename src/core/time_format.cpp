#include "core/time_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "core/characters.hpp"
#include "core/require.hpp"

namespace robsid {
namespace {

constexpr std::array<std::string_view, 12> kMonthNames = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<std::string_view, 7> kWeekdayNames = {"Sun", "Mon", "Tue", "Wed",
                                                           "Thu", "Fri", "Sat"};
constexpr std::array<std::string_view, 4> kEpochFormats = {"epoch-s", "epoch-ms", "epoch-us",
                                                           "epoch-ns"};

std::string fraction_text(std::int64_t nanos, int skipped_digits, int decimals) {
  if (decimals == 0 || skipped_digits == 9) return "";
  return '.' + fmt::format("{:09}", nanos).substr(skipped_digits, decimals);
}

/// One conversion of the local time `instant`. A clock time has no date, and may pass 24 hours.
std::string conversion_text(TimeFormat::Token token, const Instant& instant, bool has_days) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds local{chrono::seconds(instant.seconds + instant.zone * 60LL)};
  const auto day = has_days ? chrono::floor<chrono::days>(local) : chrono::sys_days{};
  const chrono::year_month_day date(day);
  const std::int64_t second = (local - day).count();
  const auto month = static_cast<int>(static_cast<unsigned>(date.month()));
  const auto two = [&](std::int64_t value) {
    return fmt::format("{:0{}}", value, token.modifier == '-' ? 1 : 2);
  };
  switch (token.code) {
    case 'Y':
      return fmt::format("{:04}", static_cast<int>(date.year()));
    case 'y':
      return two(static_cast<int>(date.year()) % 100);
    case 'q':
      return std::to_string((month + 2) / 3);
    case 'm':
      return two(month);
    case 'b':
      return std::string(month_name(month).substr(0, 3));
    case 'B':
      return std::string(month_name(month));
    case 'd':
      return two(static_cast<unsigned>(date.day()));
    case 'j':
      return fmt::format("{:03}", (day - chrono::sys_days(date.year() / 1 / 0)).count());
    case 'J':
      return std::to_string(day.time_since_epoch().count());
    case 'a':
      return std::string(kWeekdayNames[chrono::weekday(day).c_encoding()]);
    case 'H':
      return two(second / 3600);
    case 'I':
      return two((second / 3600 + 11) % 12 + 1);
    case 'M':
      return two(second / 60 % 60);
    case 'S':
      return two(second % 60) + fraction_text(instant.nanos, 0, instant.decimals);
    case 'p':
      return second < kSecondsPerDay / 2 ? "AM" : "PM";
    case 'Z':
      return token.modifier == 'Z' && instant.zone == 0 ? "Z" : "";
    default:
      return fmt::format("{}{:02}{}{:02}", instant.zone < 0 ? '-' : '+',
                         std::abs(instant.zone) / 60, token.modifier == ':' ? ":" : "",
                         std::abs(instant.zone) % 60);
  }
}

}  // namespace

std::optional<int> month_number(std::string_view name) {
  for (int month = 1; month <= 12 && name.size() >= 3; ++month) {
    if (same_letters(name, month_name(month).substr(0, name.size()))) return month;
  }
  return std::nullopt;
}

std::string_view month_name(int month) { return kMonthNames[month - 1]; }

TimeFormat::TimeFormat(std::string_view name) : name_(name.empty() ? kNumberFormat : name) {
  if (name_ == kNumberFormat) return;
  if (const auto* epoch = std::ranges::find(kEpochFormats, name); epoch != kEpochFormats.end()) {
    kind_ = Kind::kEpoch;
    epoch_digits_ = 3 * static_cast<int>(epoch - kEpochFormats.begin());
    return;
  }
  compile(name);
  has_seconds_ = has('S');
  const auto has_any = [&](std::string_view codes) {
    return std::ranges::any_of(codes, [&](char code) { return has(code); });
  };
  require(has_any("YymbBdjHIMS"),
          "the time format \"{}\" is neither a pattern such as \"%d/%m/%Y %H:%M:%S\" nor one of "
          "number, epoch-s, epoch-ms, epoch-us and epoch-ns",
          name);
  kind_ = has_any("YymbBdjJ") ? Kind::kDate : Kind::kClock;
}

void TimeFormat::compile(std::string_view pattern) {
  while (!pattern.empty()) {
    const bool after_seconds = !tokens_.empty() && tokens_.back().code == 'S';
    if (after_seconds && (take(pattern, ".%f") || take(pattern, ",%f"))) continue;
    if (pattern == "Z") {
      tokens_.push_back({'Z', 'Z'});
      return;
    }
    if (take(pattern, "%F")) {
      tokens_.insert(tokens_.end(), {{'Y'}, {0, '-'}, {'m'}, {0, '-'}, {'d'}});
    } else if (take(pattern, "%T")) {
      tokens_.insert(tokens_.end(), {{'H'}, {0, ':'}, {'M'}, {0, ':'}, {'S'}});
    } else if (take(pattern, "%")) {
      Token token;
      if (take(pattern, "-")) token.modifier = '-';
      if (take(pattern, ":")) token.modifier = ':';
      require(pattern.find_first_of("YyqmbBdjJaHIMSpzZ") == 0,
              "the time format \"{}\" has the unknown conversion %{}", name_, pattern.substr(0, 1));
      token.code = pattern.front();
      tokens_.push_back(token);
      pattern.remove_prefix(1);
    } else {
      tokens_.push_back({0, pattern.front()});
      pattern.remove_prefix(1);
    }
  }
}

bool TimeFormat::has(char code) const {
  return std::ranges::find(tokens_, code, &Token::code) != tokens_.end();
}

double TimeFormat::period() const {
  if (kind_ != Kind::kClock) return 0;
  return has('H') || has('I') ? kSecondsPerDay : 3600;
}

std::string TimeFormat::print(const Instant& instant) const {
  if (kind_ == Kind::kEpoch) {
    return std::to_string(instant.seconds) +
           fmt::format("{:09}", instant.nanos).substr(0, epoch_digits_) +
           fraction_text(instant.nanos, epoch_digits_, instant.decimals);
  }
  std::string text;
  for (const Token token : tokens_) {
    if (token.code == 'M' && text.empty() && kind_ == Kind::kClock && instant.seconds >= 3600) {
      text = std::to_string(instant.seconds / 60);
      continue;
    }
    text += token.code == 0 ? std::string(1, token.modifier)
                            : conversion_text(token, instant, kind_ == Kind::kDate);
  }
  return std::string(trim(text));
}

}  // namespace robsid
