#include <gmock/gmock.h>

#include <vector>

#include "robsid/errors.hpp"
#include "robsid/fit.hpp"
#include "robsid/score.hpp"
#include "simulate/random.hpp"

namespace robsid {
namespace {

using testing::ElementsAre;

/// Two states of white noise, and an input that never moves.
Dataset white_log(Index rows) {
  Random random(1, RandomStream::kNoise);
  Matrix x(rows, 2);
  for (Index k = 0; k < x.size(); ++k) x.data()[k] = random.gaussian();
  return make_dataset(x, Matrix(Matrix::Ones(rows, 1)));
}

std::vector<double> row_of(const Dataset& log, Index row) {
  const MatrixView table = log.signals.view();
  return {table(row, 0), table(row, 1), table(row, 2)};
}

TEST(Monitor, GivesTheScoresOfTheWholeLog) {
  Dataset log = white_log(400);
  const Model model = fit(log, {.lags = 2}).model;
  log.time.gaps = {150};
  const Vector scores = score(model, log).scores;
  Monitor monitor(model);
  for (Index row = 0; row < 400; ++row) {
    if (row == 150) monitor.skip_gap();
    const std::optional<StepScore> step = monitor.push(row_of(log, row));
    ASSERT_EQ(step.has_value(), row % 150 >= 2 || row >= 300) << row;
    EXPECT_TRUE(step ? step->score == scores[row] : std::isnan(scores[row])) << row;
  }
}

TEST(Monitor, NamesTheColumnsBehindAnAlarm) {
  Monitor monitor(fit(white_log(2'000)).model);
  const auto alarm = [&](std::vector<double> row) {
    return monitor.push(row).value_or(StepScore()).alarm();
  };
  EXPECT_FALSE(alarm({0, 0, 1}));
  EXPECT_TRUE(alarm({0, 30, 1}));
  EXPECT_THAT(monitor.channels(), ElementsAre("x2"));
  EXPECT_NEAR(monitor.disturbance()[1], 30, 0.2);
  for (int row = 0; row < 30; ++row) alarm({2, 0, 1});
  EXPECT_TRUE(alarm({0, 1, 1}));  // The drift still shows, and names its own state.
  EXPECT_THAT(monitor.channels(), ElementsAre("x1"));
  monitor.restart();
  EXPECT_FALSE(alarm({0, 0, 1}));
  EXPECT_FALSE(alarm({0, 0, 1}));
  EXPECT_TRUE(alarm({0, 0, 1.5}));
  EXPECT_THAT(monitor.channels(), ElementsAre("u1"));
  EXPECT_THROW(alarm({0, 0}), InputError);
}

TEST(Monitor, NeedsTheOtherMethodsToBeAssessed) {
  const Fit plain = fit(white_log(100), {.method = Method::kLeastSquares});
  EXPECT_THROW(Monitor{plain.model}, InputError);
  EXPECT_THROW(events(plain), InputError);
  const Fit assessed = assess(plain);
  EXPECT_EQ(assessed.model.A, plain.model.A);
  EXPECT_NO_THROW(Monitor{assessed.model});
  EXPECT_EQ(std::ssize(events(assessed)), event_count(assessed));
}

}  // namespace
}  // namespace robsid
