#include "io/log/names.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/characters.hpp"

namespace robsid::io {
namespace {

template <class... Words>
constexpr auto word_list(Words... words) {
  return std::array{std::string_view(words)...};
}

constexpr auto kPlainTimeWords =
    word_list("time", "timestamp", "datetime", "date", "dates", "zeit", "zeitstempel", "datum",
              "tiempo", "fecha", "时间", "時刻");
constexpr auto kOtherTimeWords =
    word_list("times", "stamp", "epoch", "elapsed", "clock", "utc", "unix", "uptime", "runtime",
              "tempo", "tid", "tijd", "czas", "hora", "heure", "uhrzeit");
constexpr auto kTimeIfEven =
    word_list("temps", "tout", "step", "steps", "k", "iteration", "cycle", "frame", "x_value");
constexpr auto kTimeUnits = word_list(
    "s", "sec", "secs", "second", "seconds", "ms", "msec", "millis", "milliseconds", "us", "usec",
    "micros", "microseconds", "ns", "nanos", "nanoseconds", "min", "minute", "minutes", "h", "hr",
    "hour", "hours", "day", "days", "week", "month", "year", "tick", "ticks");
constexpr auto kLabelWords =
    word_list("anomaly", "anomalous", "label", "labels", "attack", "attacked", "fault", "faulty",
              "flag", "flagged", "changepoint", "class", "outlier", "alarm", "failure");
constexpr auto kRunWords =
    word_list("id", "run", "trial", "episode", "experiment", "batch", "trajectory");
constexpr auto kOtherUnits = word_list(
    "", "-", "--", "1", "m", "mm", "cm", "km", "l", "ml", "kg", "g", "k", "c", "f", "degc", "degf",
    "deg", "rad", "v", "mv", "kv", "a", "ma", "w", "kw", "mw", "kwh", "pa", "kpa", "mpa", "hpa",
    "bar", "barg", "mbar", "psi", "n", "nm", "kn", "hz", "rpm", "ppm", "ohm", "db", "gpm", "lpm",
    "volt", "volts", "celsius", "percent", "unit", "units", "ts", "rn", "pu");

/// The words of "AttFlag", "att_flag" or "ATT FLAG 2", in lower case and without digits.
std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto in_word = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; };
  for (const char c : name) {
    if (in_word(c)) {
      if (!in_word(before) || (c != to_lower(c) && before == to_lower(before)))
        words.emplace_back();
      words.back() += to_lower(c);
    }
    before = c;
  }
  return words;
}

bool has_word(const std::vector<std::string>& words, const auto& list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, list); });
}

}  // namespace

TimeName time_name(std::string_view name) {
  const std::vector<std::string> words = name_words(name);
  if (words.empty()) return TimeName::kNo;
  const std::string& first = words.front();
  const bool only_a_unit_follows =
      words.size() == 1 || (words.size() == 2 && is_one_of(words[1], kTimeUnits));
  if (is_one_of(first, kPlainTimeWords) && only_a_unit_follows) return TimeName::kPlainly;
  if (name == "T" || is_one_of(name, kTimeIfEven)) return TimeName::kIfEven;
  const bool is_numbered = name.find_first_of("0123456789") != std::string_view::npos;
  const bool is_short_for_time =
      (first == "t" || (first == "ts" && name != "Ts")) && only_a_unit_follows && !is_numbered;
  const bool is_unit_of_time =
      words.size() == 1 && first.size() > 2 && is_one_of(first, kTimeUnits);
  const bool is_compound =
      first.starts_with("time") || first.ends_with("time") || first.ends_with("date");
  return is_short_for_time || is_unit_of_time || is_compound || has_word(words, kPlainTimeWords) ||
                 has_word(words, kOtherTimeWords)
             ? TimeName::kPartly
             : TimeName::kNo;
}

bool is_date_name(std::string_view name) {
  const std::string lower = lowercase(name);
  return lower.find("dat") != std::string::npos || lower.find("month") != std::string::npos;
}

bool is_calendar_name(std::string_view name) {
  return is_one_of(name, word_list("year", "month", "day", "hour", "minute", "second"));
}

bool is_remark_name(std::string_view name) {
  return is_one_of(name, word_list("comment", "comments", "remark", "remarks", "note", "notes"));
}

bool is_input_name(std::string_view name) {
  std::string_view rest = name;
  const std::string_view word = take_while(rest, is_letter);
  const bool is_camel_case = word.size() > 1 && word[0] == 'u' && word[1] != to_lower(word[1]);
  return is_camel_case || is_one_of(word, word_list("u", "input"));
}

bool is_index_name(std::string_view name) {
  return name.starts_with("Unnamed: 0") ||
         is_one_of(name, word_list("#", "index", "idx", "row", "no", "no.", "nr", "sample",
                                   "record", "level_0"));
}

bool is_label_name(std::string_view name) { return has_word(name_words(name), kLabelWords); }

bool is_run_name(std::string_view name) {
  const std::vector<std::string> words = name_words(name);
  // "id" alone is also a motor's current.
  return !words.empty() && is_one_of(words.back(), kRunWords) && !same_letters(name, "id");
}

bool is_unit(std::string_view cell) {
  return is_one_of(cell, kOtherUnits) || is_one_of(cell, kTimeUnits) ||
         cell.find_first_of("[(%") == 0 || cell.starts_with("°") ||
         (cell.size() <= 8 && cell.find('/') != std::string_view::npos);
}

bool is_statistic_name(std::string_view cell) {
  return has_word(name_words(cell),
                  word_list("total", "totals", "sum", "summe", "gesamt", "mean", "average", "avg",
                            "median", "min", "minimum", "max", "maximum", "std", "stdev", "count"));
}

}  // namespace robsid::io
