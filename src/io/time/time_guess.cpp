#include <array>

#include "core/characters.hpp"
#include "core/time_format.hpp"
#include "io/time/time_guess.hpp"

namespace robsid::io {
namespace {

constexpr std::size_t kLongestStamp = 64;
constexpr std::array<std::string_view, 7> kWeekdayStarts = {"mon", "tue", "wed", "thu",
                                                            "fri", "sat", "sun"};

bool is_date_punctuation(char c) {
  return c == '-' || c == '/' || c == '.' || c == ',' || c == ' ';
}

/// A number or a word of a date, and the punctuation after it.
struct DatePart {
  std::string_view text;
  std::string_view joint;

  [[nodiscard]] bool is_word() const { return !is_digit(text.front()); }
};

std::string clock_pattern(std::string_view text) {
  const std::string_view hours = take_while(text, is_digit);
  const std::string hour = hours.size() == 1 ? "%-" : "%";
  if (hours.size() == 6) return text.ends_with('Z') ? "%H%M%SZ" : "%H%M%S";
  if (text.empty()) return hour + "H";
  // Hours, minutes and seconds are set off by colons, or by dots or dashes after a date.
  const std::string joint(1, text.front());
  if (hours.empty() || joint.find_first_of(":.-") != 0) return "";
  text.remove_prefix(1);
  if (take_while(text, is_digit).size() != 2) return "";
  std::string pattern = joint + "%M";
  if (take(text, joint)) {
    pattern += joint + "%S";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789.,:")));
  } else if (text.starts_with('.') || text.starts_with(',')) {
    return "%M:%S";  // What a spreadsheet makes of a stamp with a fraction.
  }
  if (!take_while(text, is_blank).empty()) pattern += ' ';
  if (same_letters(text.substr(0, 2), "AM") || same_letters(text.substr(0, 2), "PM")) {
    return hour + "I" + pattern + "%p";
  }
  if (text.find_first_of("+-") != std::string_view::npos) {
    pattern += text.find(':') == std::string_view::npos ? "%z" : "%:z";
  } else if (!text.empty()) {
    pattern += text == "Z" ? "Z" : "%Z";
  }
  return hour + "H" + pattern;
}

/// Takes up to three parts of a date from `text`, and leaves the time of day.
std::vector<DatePart> take_date_parts(std::string_view& text) {
  std::vector<DatePart> parts;
  while (parts.size() < 3 && !text.empty()) {
    std::string_view rest = text;
    const std::string_view part = take_while(rest, is_digit(rest.front()) ? is_digit : is_letter);
    if (part.empty() || rest.starts_with(':') || part == "T") break;
    parts.push_back({part, take_while(rest, is_date_punctuation)});
    text = rest;
  }
  return parts;
}

/// The orders that the parts may be in, each as a conversion per part.
std::vector<std::string_view> date_orders(const std::vector<DatePart>& parts) {
  std::string shape;  // A letter per part: a word, a year of four digits, or a small number.
  for (const DatePart& part : parts) {
    const std::size_t digits = part.text.size();
    shape += part.is_word() ? 'w' : digits == 4 ? 'Y' : digits <= 2 ? 'n' : '?';
  }
  // Numbers alone make a date only with the same mark between all of them.
  if (shape.size() == 3 && shape.find('w') == std::string::npos &&
      (parts[0].joint != parts[1].joint || parts[0].joint.find_first_of("-/.") != 0)) {
    return {};
  }
  if (shape == "Ynn") return {"Ymd"};
  if (shape == "nwY") return {"dbY"};
  if (shape == "nwn") return {"dby"};
  if (shape == "wnY") return {"bdY"};
  if (shape == "Ywn") return {"Ybd", "Y=q", "Y=m"};
  if (shape == "wY") return {"bY"};
  if (shape == "Yw") return {"Yb"};
  if (shape == "wn") return {"by", "bd"};
  if (shape == "nw") return {"db", "yb"};
  if (shape == "nnY") return {"dmY", "mdY"};
  if (shape == "nnn") return {"dmy", "mdy", "ymd"};
  // With a point or a comma between them, two parts are a number.
  if (parts.empty() || parts[0].joint.find_first_of("-/") != 0) return {};
  if (shape == "Yn") return {"Ym"};
  if (shape == "nY") return {"mY"};
  return {};
}

/// In `order`, "=" keeps a part as it is: the Q of "2020Q1".
std::string date_pattern(const std::vector<DatePart>& parts, std::string_view order) {
  const bool padded = std::ranges::none_of(
      parts, [](auto& part) { return !part.is_word() && part.text.size() == 1; });
  std::string pattern;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto& [text, joint] = parts[index];
    const char code = order[index] == 'b' && text.size() > 3 ? 'B' : order[index];
    if (code == '=') {
      if (!same_letters(text, order.back() == 'q' ? "Q" : "M")) return "";
      pattern += text;
    } else {
      pattern += !padded && (code == 'd' || code == 'm') ? "%-" : "%";
      pattern += code;
    }
    pattern += joint;
  }
  return pattern;
}

/// Takes the date from `text` and gives its possible patterns; one empty pattern if there is none.
std::vector<std::string> take_date(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view digits = take_while(rest, is_digit);
  if (rest.starts_with(':')) return {""};
  if (digits.size() == 8 && rest.find_first_of("T _") == 0) {
    text = rest;
    return {"%Y%m%d"};
  }
  if (!digits.empty() && take(rest, " days ")) {
    text = rest;
    return {"%J days "};
  }
  std::string weekday;
  if (is_one_of(text.substr(0, 3), kWeekdayStarts)) {
    take_while(text, is_letter);
    weekday = "%a" + std::string(take_while(text, is_date_punctuation));
  }
  const std::vector<DatePart> parts = take_date_parts(text);
  std::vector<std::string> patterns;
  for (const std::string_view order : date_orders(parts)) {
    // Nobody writes the month first with dots.
    if (order.starts_with("md") && parts[0].joint == ".") continue;
    const std::string pattern = date_pattern(parts, order);
    if (!pattern.empty()) patterns.push_back(weekday + pattern);
  }
  return patterns;
}

}  // namespace

std::vector<std::string> guess_date_patterns(std::string_view text) {
  if (text.empty() || text.size() > kLongestStamp) return {};
  std::string_view rest = text;
  std::vector<std::string> patterns = take_date(rest);
  std::string clock;
  // As in "Mon Jan 1 10:00:00 2024".
  const bool year_comes_last = !patterns.empty() && patterns.back().ends_with("d ") &&
                               patterns.back().find("%Y") == std::string::npos &&
                               patterns.back().find("%y") == std::string::npos && rest.size() > 5 &&
                               rest[rest.size() - 5] == ' ';
  if (year_comes_last) {
    rest.remove_suffix(5);
    patterns = {patterns.back()};
  }
  if (!rest.empty()) {
    if (rest.find_first_of("T _") == 0) clock = rest.front();
    const std::string time_of_day = clock_pattern(rest.substr(clock.size()));
    if (time_of_day.empty()) return {};
    clock += time_of_day;
  }
  for (std::string& pattern : patterns) pattern += clock + (year_comes_last ? " %Y" : "");
  std::erase_if(patterns, [&](auto& pattern) { return !TimeFormat(pattern).parse(text); });
  return patterns;
}

void add_minutes_pattern(std::span<const std::string_view> cells,
                         std::vector<std::string>& patterns) {
  const bool is_padded = patterns.front() == "%H:%M";
  if (!is_padded && patterns.front() != "%-H:%M") return;
  const TimeFormat hours(patterns.front());
  const auto is_past_a_day = [&](std::string_view cell) {
    return hours.parse(cell).value_or(Instant{}).seconds > kSecondsPerDay;
  };
  if (std::ranges::any_of(cells, is_past_a_day))
    patterns.emplace_back(is_padded ? "%M:%S" : "%-M:%S");
}

std::vector<std::string> guess_numeric_formats(double value) {
  // Digits that spell a date from 1900 to 2099.
  if (value >= 1900e2 && value < 2100e2) return {"%Y%m"};
  if (value >= 1900e4 && value < 2100e4) return {"%Y%m%d"};
  if (value >= 1900e8 && value < 2100e8) return {"%Y%m%d%H%M"};
  if (value >= 1900e10 && value < 2100e10) return {"%Y%m%d%H%M%S"};
  // Stamps from the years 2000 to 2050.
  constexpr double kEarliest = 946'684'800;
  constexpr double kLatest = 2'524'608'000;
  double unit = 1;
  for (const char* format : {"epoch-s", "epoch-ms", "epoch-us", "epoch-ns"}) {
    if (value >= kEarliest * unit && value < kLatest * unit) return {format};
    unit *= 1000;
  }
  return {};
}

}  // namespace robsid::io
