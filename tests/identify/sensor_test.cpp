#include "identify/readings/sensor.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "simulate/random.hpp"

namespace robsid {
namespace {

class SensorTest : public testing::Test {
 protected:
  SensorTest() {
    Random random(3, RandomStream::kNoise);
    for (Index row = 0; row < kRows; ++row) {
      values_[row] = 20 + std::sin(0.02 * static_cast<double>(row)) + 0.05 * random.gaussian();
    }
  }

  void expect_seen(const auto& is_measured) const {
    std::vector<double> seen(kRows);
    Sensor::of(values_).mark(values_, seen);
    for (Index row = 0; row < kRows; ++row) ASSERT_EQ(seen[row], is_measured(row) ? 1 : 0) << row;
  }

  static constexpr Index kRows = 1001;
  std::vector<double> values_ = std::vector<double>(kRows);
};

TEST_F(SensorTest, AHeldReadingCountsOnce) {
  for (Index row = 0; row < kRows; ++row) values_[row] = values_[row - row % 5];
  expect_seen([](Index row) { return row % 5 == 0; });
}

TEST_F(SensorTest, InterpolatedRowsDoNotCount) {
  for (Index row = 0; row + 1 < kRows; ++row) {
    const Index sample = row - row % 4;
    values_[row] =
        std::lerp(values_[sample], values_[sample + 4], static_cast<double>(row % 4) / 4);
  }
  expect_seen([](Index row) { return row % 4 == 0; });
}

TEST_F(SensorTest, ACoarseSensorMayRepeatItself) {
  for (double& value : values_) value = 0.3 * std::round(value / 0.3);
  EXPECT_NEAR(Sensor::of(values_).quantum, 0.3, 1e-12);
  expect_seen([](Index) { return true; });
}

TEST_F(SensorTest, PlaceholdersAndHolesNeitherCountNorSwayTheScale) {
  const Sensor clean = Sensor::of(values_);
  values_[0] = values_[500] = values_[501] = -9999;
  values_[700] = NAN;
  EXPECT_NEAR(Sensor::of(values_).centre, clean.centre, 0.02);
  EXPECT_NEAR(Sensor::of(values_).spread, clean.spread, 0.02);
  expect_seen([&](Index row) { return values_[row] > 0; });
}

TEST_F(SensorTest, AFarExcursionThatComesBackByDegreesCounts) {
  for (Index row = 500; row < kRows; ++row) values_[row] += 100 * std::pow(0.85, row - 500);
  expect_seen([](Index) { return true; });
}

}  // namespace
}  // namespace robsid
