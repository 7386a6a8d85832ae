#include "robsid/row_reader.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "robsid/files.hpp"
#include "support/scratch_folder.hpp"

namespace robsid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Model kTank{.states = {"level"},
                  .inputs = {"valve"},
                  .clock = {.column = "at", .format = "%H:%M:%S", .sample_time = 1}};

std::string described(const StreamRow& row) {
  std::string text = std::to_string(row.line) + (row.follows_gap ? " gap " : " ");
  if (!row.problem.empty()) return text + std::string(row.problem);
  text += row.stamp;
  for (const double value : row.values) text += ' ' + testing::PrintToString(value);
  return text;
}

std::vector<std::string> streamed(const std::string& text, const Model& model = kTank,
                                  const LogOptions& options = {}) {
  const ScratchFolder folder;
  write_file(folder / "log", text);
  RowReader reader(model, folder / "log", options);
  std::vector<std::string> rows;
  while (const StreamRow* row = reader.next()) rows.push_back(described(*row));
  return rows;
}

TEST(RowReader, MatchesColumnsByNameAndJudgesGapsByTheModel) {
  EXPECT_THAT(
      streamed("Tank 3\r\r\nRate;1\r\r\nvalve;note;LEVEL;at\r\r\n%;;m;s\r\r\n1;a;2;23:59:59\r\r\n"
               "\r\r\n0;b;2,5;00:00:00\r\r\n1;c;NA;00:00:05"),
      ElementsAre("5 23:59:59 2 1", "7 00:00:00 2.5 0", "8 gap 00:00:05 nan 1"));
}

TEST(RowReader, ReportsBadRowsAndGoesOn) {
  EXPECT_THAT(streamed("level,valve\n1,2\n1.O7,3\n4\n5,6\n7,8\n",
                       {.states = {"level"}, .inputs = {"valve"}}),
              ElementsAre("2  1 2", "3 column 1 (\"level\"): \"1.O7\" is not a number",
                          "4 the row has 1 cell in place of 2: \"4\"", "5 gap  5 6", "6  7 8"));
}

TEST(RowReader, ReadsRowsWithoutNamesWhereTheirOrderIsKnown) {
  EXPECT_THAT(streamed("1.5 2\n3 4\n", {.states = {"x1", "x2"}}),
              ElementsAre("1  1.5 2", "2  3 4"));
  EXPECT_THAT(streamed("1.5 2\n", kTank, {.states = {"2"}, .inputs = {"1"}}),
              ElementsAre("1  2 1.5"));
  const Model timed{.states = {"x1"}, .clock = {"column 1", "number", 3}};
  EXPECT_THAT(streamed("0 2\n3 4\n9 5\n", timed), ElementsAre("1 0 2", "2 3 4", "3 gap 9 5"));
  EXPECT_THAT([] { streamed("1.5 2\n"); }, ThrowsMessage<InputError>(HasSubstr("--inputs")));
}

TEST(RowReader, RefusesAStreamOfAnotherPlant) {
  EXPECT_THAT([] { streamed("height,valve\n1,2\n3,4\n"); },
              ThrowsMessage<InputError>(HasSubstr("\"level\"")));
  std::string slow = "at,level,valve\n";
  for (int minute = 10; minute < 59; ++minute) slow += "10:" + std::to_string(minute) + ":00,1,2\n";
  EXPECT_THAT([&] { streamed(slow); }, ThrowsMessage<InputError>(HasSubstr("sample time is 1 s")));
}

TEST(RowReader, GivesEachRowAsSoonAsItArrives) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const auto send = [&](std::string_view text) {
    ASSERT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
  };
  // Waiting would cancel.
  RowReader reader(
      kTank, "/dev/fd/" + std::to_string(ends[0]),
      {.progress = [waits = 0](std::string_view, double) mutable { return ++waits < 20; }});
  send("at,level,valve\r\n10:00:00,1,2\r");
  EXPECT_EQ(described(*reader.next()), "2 10:00:00 1 2");
  EXPECT_FALSE(reader.ready());
  send("\n10:00:01,3,4\r\n10:00:02,5");
  EXPECT_EQ(described(*reader.next()), "3 10:00:01 3 4");
  EXPECT_FALSE(reader.ready());
  send(".5,6");
  close(ends[1]);
  EXPECT_EQ(described(*reader.next()), "4 10:00:02 5.5 6");
  EXPECT_EQ(reader.next(), nullptr);
  close(ends[0]);
}

TEST(FindRow, AsksForTheRunWhereSeveralHaveTheStamp) {
  const ScratchFolder folder;
  write_file(folder / "log", "time,pump,level\n0,a,1\n0,b,2\n1,a,3\n1,b,5\n2,b,8\n");
  const Dataset dataset = read_log(folder / "log", {.run = "pump"});
  EXPECT_EQ(find_row(dataset, "b: 1"), 3);
  EXPECT_EQ(find_row(dataset, "2"), 4);
  EXPECT_THAT([&] { find_row(dataset, "1"); }, ThrowsMessage<InputError>(HasSubstr("\"a: 1\"")));
}

TEST(ReadLogFor, TakesTheModelsColumnsInItsOrderAndTheLabels) {
  const ScratchFolder folder;
  const std::array<std::string, 1> paths = {folder / "log"};
  write_file(paths[0],
             "bad,valve,u1,level,at\n0,1,9,2,10:00:00\n1,3,9,4,10:00:01\n0,5,9,6,10:00:02\n");
  const auto [dataset, labels] = read_log_for(kTank, paths, {}, "bad");
  EXPECT_THAT(dataset.signals.column(0), ElementsAre(2, 4, 6));
  EXPECT_THAT(dataset.signals.column(1), ElementsAre(1, 3, 5));
  EXPECT_THAT(labels, ElementsAre(0, 1, 0));
  EXPECT_EQ(row_label(dataset, 2), "10:00:02");
  EXPECT_EQ(find_row(dataset, "10:00:01"), 1);
  EXPECT_EQ(find_row(dataset, "row 3"), 2);
  EXPECT_THROW(find_row(dataset, "11:00:00"), InputError);
}

}  // namespace
}  // namespace robsid
