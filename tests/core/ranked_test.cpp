#include "core/ranked.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace robsid {
namespace {

TEST(Ranked, AgreesWithSortingAtEveryRankWithAndWithoutTies) {
  std::mt19937 random(1);
  for (const int size : {1, 2, 3, 10, 257}) {
    for (const unsigned levels : {1U, 3U, 1'000'000U}) {
      std::vector<double> values(size);
      for (double& value : values) value = static_cast<double>(random() % levels);
      std::vector<double> sorted = values;
      std::ranges::sort(sorted);
      for (Index rank = 0; rank < size; ++rank) {
        std::vector<double> copy = values;
        ASSERT_EQ(ranked(std::span(copy), rank), sorted[rank]);
        ASSERT_TRUE(std::ranges::is_permutation(copy, values));
      }
    }
  }
}

}  // namespace
}  // namespace robsid
