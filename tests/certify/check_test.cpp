// The checks must hold for any proposed point, however poor, not only for those of the searches.

#include "certify/check.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "simulate/random.hpp"

namespace robsid {
namespace {

class CheckTest : public testing::TestWithParam<int> {
 protected:
  Tall gaussian(Index rows, Index cols) {
    Tall values(rows, cols);
    for (Index i = 0; i < values.size(); ++i) values.data()[i] = random_.gaussian();
    return values;
  }

  Vector positive(Index size) {
    Vector values(size);
    for (double& value : values) value = std::exp(random_.gaussian());
    return values;
  }

  /// The largest of `size(h)` over a fine half circle of unit h.
  template <class Size>
  static double largest(const Size& size) {
    double most = 0;
    for (int step = 0; step < 720; ++step) {
      const double angle = std::numbers::pi * step / 720;
      most = std::max(most, size(std::cos(angle), std::sin(angle)));
    }
    return most;
  }

  static double power_sum(const Tall& rows, double first, double second, double power) {
    double sum = 0;
    for (Index t = 0; t < rows.rows(); ++t) {
      sum += std::pow(std::abs(rows(t, 0) * first + rows(t, 1) * second), power);
    }
    return sum;
  }

  [[nodiscard]] double constant() const {
    return largest([&](double a, double b) {
      return power_sum(attacked_, a, b, 1) / power_sum(clean_, a, b, 1);
    });
  }

  Random random_{static_cast<std::uint64_t>(GetParam()), RandomStream::kNoise};
  Context context_{1};
  Tall clean_ = gaussian(5 + 25 * GetParam(), 2);
  Tall attacked_ = gaussian(3, 2);
};

TEST_P(CheckTest, AWrongCombinationPaysForWhatItMisses) {
  const Whitened white = whiten(clean_, {}, context_);
  const Image targets = image_of(attacked_, white, context_);
  Tall gamma = Tall::Zero(clean_.rows(), 3);
  EXPECT_GE(combination_bound(white, targets, gamma, context_), constant());
  gamma(0, 0) = NAN;
  EXPECT_EQ(combination_bound(white, targets, gamma, context_), HUGE_VAL);
}

TEST_P(CheckTest, AnyMultiplierBoundsTheFourthMoment) {
  const FourthMoment moment = weighted_moment(clean_, Vector::Ones(clean_.rows()), true, context_);
  const double reached =
      largest([&](double a, double b) { return power_sum(moment.white.rows, a, b, 4); });
  EXPECT_GE(moment.bound(std::nullopt), reached);
  for (const double theta : {-1.0, 0.0, reached / 3, reached, 1e9}) {
    EXPECT_GE(moment.bound(theta), reached);
  }
}

TEST_P(CheckTest, AnyWeightsBoundTheConstant) {
  const FourthMoment moment = weighted_moment(clean_, positive(clean_.rows()), true, context_);
  const Image targets = image_of(attacked_, moment.white, context_);
  const double spread = spread_bound(moment.white, targets, positive(3), context_);
  EXPECT_GE(spread * std::sqrt(moment.bound(0.0)), constant());
}

INSTANTIATE_TEST_SUITE_P(Seeds, CheckTest, testing::Range(0, 8));

TEST(CountBelow, CountsTheLargestFirstAndNeverReachesTheLimit) {
  Vector values(5);
  values << 1, 4, 2, 8, 1;
  for (const auto& [limit, count] : {std::pair{8.0, 0}, {8.1, 1}, {14, 2}, {14.1, 3}, {99, 5}}) {
    EXPECT_EQ(count_below(values, limit), count);
  }
}

}  // namespace
}  // namespace robsid
