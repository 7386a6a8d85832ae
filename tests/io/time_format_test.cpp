#include "core/time_format.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "io/time/time_guess.hpp"
#include "robsid/errors.hpp"

namespace robsid::io {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(TimeFormat, ReadsWhatLoggersWriteAndPrintsItBack) {
  struct Case {
    const char* text;
    double seconds;  // From Python's datetime.
  };
  for (const auto& [text, seconds] : {Case{"2024-03-01 14:05:09", 1709301909},
                                      {"2024-03-01T14:05:09.250Z", 1709301909.25},
                                      {"2024-03-01T19:35:09+05:30", 1709301909},
                                      {"2024-03-01 09:05:09 -0500", 1709301909},
                                      {"2024/03/01 14:05", 1709301900},
                                      {"20240301T140509Z", 1709301909},
                                      {"01.03.2024 14:05:09", 1709301909},
                                      {"3/13/2024 2:05:09 PM", 1710338709},
                                      {"3/13/2024 12:05 AM", 1710288300},
                                      {"13/03/2024 14", 1710338400},
                                      {"1 Mar 2024", 1709251200},
                                      {"01-Mar-24 14:05:09", 1709301909},
                                      {"March 1, 2024 14:05", 1709301900},
                                      {"Fri, 01 Mar 2024 14:05:09", 1709301909},
                                      {"Fri Mar 1 14:05:09 2024", 1709301909},
                                      {"1659-01", -9814176000},
                                      {"2024Q2", 1711929600},
                                      {"2024M03", 1709251200},
                                      {"2 days 00:00:01", 172801},
                                      {"23:59:58.5", 86398.5},
                                      {"100:00:01", 360001},
                                      {"14:33.5", 873.5}}) {
    SCOPED_TRACE(text);
    const std::vector<std::string> patterns = guess_date_patterns(text);
    ASSERT_EQ(patterns.size(), 1);
    const TimeFormat format(patterns[0]);
    const Instant instant = format.parse(text).value_or(Instant{});
    EXPECT_EQ(instant.since(0), seconds);
    EXPECT_EQ(format.print(instant), text);
  }
}

TEST(TimeFormat, KeepsEveryReadingOfAnAmbiguousDate) {
  EXPECT_THAT(guess_date_patterns("01/02/2024"), ElementsAre("%d/%m/%Y", "%m/%d/%Y"));
  EXPECT_THAT(guess_date_patterns("06/01/14 00"),
              ElementsAre("%d/%m/%y %H", "%m/%d/%y %H", "%y/%m/%d %H"));
}

TEST(TimeFormat, SeesNoDateInOtherCells) {
  for (const char* text : {"1.5", "2024.03", "1,5", "-3", "1e-5", "ok", "12 V", "2023-02-30", "1-2",
                           "1 234,5", "1.234,5", "10.0.0.1", "1, 2, 3", "1.5 2"}) {
    EXPECT_THAT(guess_date_patterns(text), IsEmpty()) << text;
  }
}

TEST(TimeFormat, ForgivesWhatVariesWithinAColumn) {
  const TimeFormat format("%Y-%m-%d %H:%M:%S.%f");
  for (const char* text : {"2024-03-01", "2024-03-01T00:00", "2024-03-01 00:00:00.000 UTC",
                           "2024-02-29 24:00:00", "2024-03-01 01:00:00+01"}) {
    EXPECT_EQ(format.parse(text).value_or(Instant{}).seconds, 1709251200) << text;
  }
  for (const char* text : {"2024-03-01 25:00:00", "2024-03-01 01:00:00 PM", "2024-03", ""}) {
    EXPECT_FALSE(format.parse(text)) << text;
  }
}

TEST(TimeFormat, ReadsEpochStampsToTheNanosecond) {
  for (const auto& [name, text] : {std::pair{"epoch-ns", "1709301909123456789"},
                                   {"epoch-us", "1709301909123456.789"},
                                   {"epoch-s", "1709301909.123456789"}}) {
    const Instant instant = TimeFormat(name).parse(text).value_or(Instant{});
    EXPECT_EQ(instant.seconds, 1709301909);
    EXPECT_EQ(instant.nanos, 123456789);
    EXPECT_EQ(TimeFormat(name).print(instant), text);
  }
}

TEST(TimeFormat, RoundTripsRandomInstants) {
  std::mt19937_64 random(1);
  for (const char* pattern : {"%FT%T%:z", "%-m/%-d/%Y %-I:%M:%S %p", "%d %B %Y %T", "%Y-%j %T"}) {
    const TimeFormat format(pattern);
    for (int trial = 0; trial < 500; ++trial) {
      const Instant instant{
          .seconds = static_cast<std::int64_t>(random() % 8'000'000'000) - 4'000'000'000,
          .nanos = static_cast<std::int64_t>(random() % kNanosPerSecond),
          .zone = format.has('z') ? static_cast<int>(random() % 49) * 30 - 720 : 0,
          .decimals = 9};
      const Instant back = format.parse(format.print(instant)).value_or(Instant{});
      ASSERT_EQ(back.seconds, instant.seconds) << format.print(instant);
      ASSERT_EQ(back.nanos, instant.nanos);
    }
  }
}

TEST(StampSequence, AgreesWithReadingEachStampAlone) {
  const TimeFormat format("%FT%T%:z");
  std::mt19937 random(2);
  StampSequence sequence;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = "2024-03-01T14:05:09.250+01:00";
    for (unsigned changes = random() % 3; changes > 0; --changes) {
      text[14 + random() % 15] = "0123456789:. "[random() % 13];
    }
    const Instant* quick = sequence.parse(format, text);
    const auto alone = format.parse(text);
    ASSERT_EQ(quick != nullptr, alone.has_value()) << text;
    if (quick != nullptr && alone) {
      ASSERT_EQ(quick->since(0), alone->since(0)) << text;
    }
  }
}

TEST(TimeFormat, RefusesWhatIsNoPattern) {
  EXPECT_THROW(TimeFormat("dd/mm/yyyy"), InputError);
  EXPECT_THROW(TimeFormat("%Y-%K"), InputError);
}

}  // namespace
}  // namespace robsid::io
